# inlay report as Markdown, read by GitHub's own parser, and as SARIF.
# shellcheck source=/dev/null
source "$HERE/data/hostile.bash"
data=$HERE/data
render() { cmark-gfm --unsafe -e table -e autolink -e strikethrough "$1" >rendered; }
results() { jq -c "[.runs[0].results[] | $2]" "$1"; }

inlay report "$data/base" "$data/pr" --profile "$data/pr.profile" -o change.md -o change.sarif
render change.md
contains rendered "<h4>1. <code>Bounds.clamp</code> was edited</h4>"
contains rendered "<code>Grid.get</code> is no longer inlined in"
contains rendered '<td align="right">90,000</td>'
contains change.md '+    with Invalid_argument _ -> total'

prints '["improvement","lost-inline","lost-loop","new-alloc"]' \
    jq -c '[.runs[0].results[].ruleId] | unique' change.sarif
prints '[["grid.ml",11,42,54,"bounds.ml"]]' results change.sarif '
    select(.message.text | startswith("Grid.get is no longer inlined in Grid.sum_row")) |
    [(.locations[0].physicalLocation | .artifactLocation.uri, .region[]),
     .relatedLocations[0].physicalLocation.artifactLocation.uri]'
prints true jq '.runs[0] | .tool.driver.rules as $rules |
    all(.results[]; $rules[.ruleIndex].id == .ruleId) and
    ([.results[].partialFingerprints[]] | length == (unique | length))' change.sarif

inlay report "$data/pr" "$data/pr" -o same.md -o same.sarif
contains same.md "No decision flipped"
prints '[]' results same.sarif .
inlay report "$data/pr" --path main.ml -o single.md -o single.sarif
contains single.md "calls inlined"
prints '["main.ml"]' jq -c \
    '[.runs[0].results[].locations[0].physicalLocation.artifactLocation.uri] | unique' single.sarif

refuses ".html, .md or .sarif" inlay report "$data/pr" -o good.md -o bad.txt
[[ ! -e good.md ]]

build_hostile
inlay report base pr -o hostile.md -o hostile.sarif
render hostile.md
contains rendered '<code>Odd.&lt;*</code> was edited'
contains rendered '<td><code>Odd.|&amp;</code></td>'
contains rendered '\x1b]0;owned\x07'
prints "code details h2 h3 h4 li p pre summary table tbody td th thead tr ul" \
    eval "grep -o '<[a-z][a-z0-9]*' rendered | tr -d '<' | sort -u | xargs"
sed 's|<code>[^<]*</code>||g' rendered >outside-code
lacks outside-code @me
prints '"%C3%A9%20%22%3Cb%3E%26amp%3B%20%5Bx%5D%28y%29%20%60%7C%40me%5CN.ml"' \
    jq '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri' hostile.sarif
# Columns count characters.
prints '[23,23]' results hostile.sarif '.locations[0].physicalLocation.region.startColumn'

# A comment has room for the first causes, and counts the rest.
long=$(printf 'long_%.0s' {1..60})
for version in always never; do
    mkdir $version
    for ((i = 1; i <= 60; i++)); do
        echo "let[@inline $version] $long$i x = x + $i"
        for ((j = 1; j <= 25; j++)); do echo "let $long${i}_$j x = $long$i x * $j"; done
    done >$version/many.ml
    (cd $version && inlayc -c -inlining-report many.ml)
done
inlay report always never -o many.md
size=$(wc -c <many.md)
((size > 40000 && size <= 65000))
contains many.md "1,500 regressions from 60 causes"
contains many.md "are left out"
contains many.md 'the definition has `[@inline never]`'
[[ $(grep -c '<details>' many.md) == $(grep -c '</details>' many.md) ]]

# Refusals that are alike share a row.
mkdir alike
{
    echo "let large x = $(printf 'print_int (x + %d); ' {1..200}) ()"
    printf 'let use_%d x = large x\n' {1..30}
} >alike/alike.ml
(cd alike && inlayc -c -inlining-report alike.ml)
inlay report alike -o alike.md -o alike.html
prints 1 grep -c '`alike.ml:2` and 29 more | `Alike.use_1` | `Alike.large` | not inlined' alike.md
contains alike.html "<a href='#function/Alike.large'>and 29 more alike</a>"
