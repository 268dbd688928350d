# inlay graph: formats, the overlay, focus, and large builds.
# shellcheck source=/dev/null
source "$HERE/data/hostile.bash"
data=$HERE/data

for format in dot svg png pdf; do exits 0 inlay graph "$data/base" "$data/pr" -o "flips.$format"; done
exits 0 inlay graph "$data/base" "$data/pr" -o first.svg -o second.svg
for picture in first.svg second.svg; do contains $picture Legend; done
contains flips.png PNG
contains flips.pdf %PDF
contains flips.svg "Legend"
contains flips.dot "subgraph cluster_Grid"
contains flips.dot "size 22 → 161"

# edge FILE FROM TO: leaves the attributes of that edge in the file `edge`.
edge() { tr -d '"' <"$1" | awk -v RS='];\n' -v ends="\t$2 -> $3\t" 'index($0, ends)' >edge; }
edge flips.dot Main.blur Grid.get
contains edge "inlined → not inlined"
contains edge "size 161 &gt; 60"
contains edge "style=dashed"
edge flips.dot Main Grid.area
contains edge "class=improvement"
contains edge "style=solid"
edge flips.dot Grid.sum_row Grid.sum_row
contains edge "a loop → not a loop"

inlay graph "$data/base" "$data/pr" --profile "$data/pr.profile" -o hot.dot
edge hot.dot Grid.get Bounds.clamp
contains edge "270,000 times"
contains edge "penwidth=3.0"
inlay graph "$data/pr" "$data/base" --all -o undone.dot
edge undone.dot Bounds.clamp Stdlib.prerr_endline
contains edge "style=dotted"

inlay graph "$data/pr" --function clamp --depth 1 -o near.dot
contains near.dot Grid.get
lacks near.dot Main.blur
inlay graph "$data/pr" --function clamp --depth 2 -o far.dot
contains far.dot Main.blur
lacks far.dot Main.twice

refuses "name the file" inlay graph "$data/pr"
refuses ".dot, .svg, .png or .pdf" inlay graph "$data/pr" -o calls.gif
refuses "--depth takes a number" inlay graph "$data/pr" -f clamp --depth far -o calls.svg
refuses "cannot write" inlay graph "$data/pr" -o missing/calls.svg

mkdir large
for ((i = 1; i <= 700; i++)); do
    echo "let[@inline never] f$i x = f$((i - 1)) (f$((i / 2)) x) + $i"
done | cat <(echo 'let f0 x = x + 1') - >large/many.ml
(cd large && inlayc -c -inlining-report many.ml)
exits 0 inlay graph large -o large.svg
contains stdout "of 702 functions"
(($(grep -c 'class="node' large.svg) <= 30))
refuses "at most 600 edges" inlay graph large --all -o whole.svg
[[ ! -e whole.svg ]]
inlay graph large --all -o whole.dot
(($(grep -c ' -> ' whole.dot) > 1300))

build_hostile
exits 0 inlay graph base pr -o hostile.svg
[[ ! -s stderr ]]
contains hostile.svg 'Odd.&lt;*</text>'
contains hostile.svg 'Odd.|&amp;</text>'
