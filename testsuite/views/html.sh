# The HTML report in a real browser, by keyboard alone.
# shellcheck source=/dev/null
source "$HERE/data/browser.bash"
# shellcheck source=/dev/null
source "$HERE/data/hostile.bash"
data=$HERE/data
foreign=$ROOT/testsuite/foreign/data
inlay report "$data/base" "$data/pr" --profile "$data/pr.profile" -o change.html
inlay report "$data/base" -o single.html
inlay report "$foreign"/c/{base,pr}/gcc16 -o gcc.html
build_hostile
inlay report base pr -o hostile.html
browser_start

visit change.html
shows "9 regressions, 1 improvement" "Bounds.clamp was edited" "Grid.get is no longer inlined in" \
    "270,000 executions" "far below"
press j j j Enter
shows "the call to Grid.get in Grid.sum_row is not inlined" "size 161 > limit 60"
holds 'location.hash.startsWith("#site/Grid@")'
press j
shows "the call to Grid.get in Main is not inlined"
press s
holds 'document.querySelector("#source-table .selected").innerText.includes("blur grid y")'
press i
shows "base: simplify" "call Grid.get"
holds 'document.querySelector("#ir-view article:not([hidden]) [open] .new mark")'
evaluate 'history.back()'
shows "blur grid y"
press c
holds 'location.hash === "#cause/Bounds.clamp"'

press / b l u r Enter
holds 'location.hash.startsWith("#sites/blur")'
holds '[...document.querySelectorAll("#site-table tbody tr")].every(row => /blur/.test(row.innerText))'
press 2
column='n => [...document.querySelectorAll("#site-table tbody tr")].map(row => row.cells[n].innerText)'
evaluate 'document.getElementById("sort-size").focus()'
press Enter
holds "($column)(5)[0] === '161' && ($column)(5).pop() === '–'"
press Enter
holds "Number(($column)(5)[0]) < 5"

press 4
shows "limit 60"
holds 'document.querySelector("#plot-area .regression line")'
press j
holds '!document.getElementById("story").hidden'
press 5
shows Legend "inlined → not inlined"
press j Enter
holds 'location.hash.startsWith("#function/") && document.querySelector("#site-table tbody tr")'
press '?'
shows "light or dark"
evaluate 'document.getElementById("keys").close()'

paper='getComputedStyle(document.body).backgroundColor'
holds "$paper === 'rgb(255, 255, 255)'"
call Emulation.setEmulatedMedia '{"features":[{"name":"prefers-color-scheme","value":"dark"}]}'
holds "$paper === 'rgb(13, 17, 23)'"
press t
holds "$paper === 'rgb(255, 255, 255)'"

# An address leads straight to what it names, and a wrong one to something sensible.
visit single.html#plot
shows "size − benefit = 40"
for fragment in site/nothing source/nothing/9 ir/nothing constructor % sites/a/b/c; do
    evaluate "location.hash = '$fragment'"
    holds 'document.querySelectorAll("section:not([hidden])").length === 1'
done
visit change.html#source/grid.ml/11
holds 'document.querySelector(".selected").innerText.includes("try sum_row")'
press j
holds 'location.hash.startsWith("#source/grid.ml/11/")'

# On a telephone nothing scrolls sideways but the pictures, and no name is squeezed into a column.
call Emulation.setDeviceMetricsOverride '{"width":380,"height":800,"deviceScaleFactor":1,"mobile":false}'
for key in 2 3 6 1; do
    press $key
    holds '(view => view.scrollWidth <= view.clientWidth)(document.querySelector("section:not([hidden])"))'
done
holds '[...document.querySelectorAll(".places tr")].every(row => row.offsetHeight < 100)'
call Emulation.clearDeviceMetricsOverride

# What a format lacks is absent, not zero.
visit gcc.html#sites
holds '!document.getElementById("sort-size") && !document.getElementById("sort-benefit")'
press 3
shows "lacks the file's text" "mix: inlined → not inlined"
press 6
shows "carry no IR"

visit hostile.html
shows "Odd.<* was edited" "</script><script>window.owned=1</script>" "${hostile_file:?}:1"
press j j j Enter
shows "the call to Odd.<*" "日本語"
press s
shows '<!--<script>' '\x1b]0;owned\x07\x1b[2J\xff' '<img src=x'
press 5
shows "Odd.<*" "Odd.|&"
evaluate 'location.hash = "ir/" + encodeURIComponent("Odd.<*")'
shows "base: simplify"
holds '!window.owned && document.scripts.length === 2 && document.images.length === 0'
