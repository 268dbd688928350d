# What one unit learns from another's .cmx, and the files that it refuses.
mkdir hidden
echo 'let offset = ref 1 let shift x = x + !offset' >hidden/base.ml
echo 'let twice x = Base.shift (Base.shift x)' >middle.ml
echo 'let () = print_int (Middle.twice 40)' >main.ml
inlayc -c hidden/base.ml
inlayc -I hidden -c middle.ml
link() { inlayc hidden/base.cmx middle.cmx main.cmx -o program && prints 42 ./program; }

inlayc -I hidden -inlining-report -c main.ml
exits 0 inlayc -I hidden -dflambda -c main.ml
lacks stderr 'call Middle'
link

# Middle's code leads to a unit that is not on the path, so nothing of it can be relied on.
inlayc -inlining-report -c main.ml
contains main.inlay.jsonl '"reason":"opaque"'
link

inlayc -I hidden -opaque -c middle.ml
inlayc -I hidden -inlining-report -c main.ml
contains main.inlay.jsonl '"reason":"opaque"'
link

inlayc -I hidden -c middle.ml
echo 'let offset = ref 1 let shift x = x - !offset' >hidden/base.ml
inlayc -c hidden/base.ml
refuses 'middle.cmx and hidden/base.cmx make inconsistent assumptions' inlayc -I hidden -c main.ml

inlayc -I hidden -c middle.ml
cp middle.cmx good
head -c 100 good >middle.cmx
refuses middle.cmx inlayc -I hidden -c main.ml
echo 'Caml1999Y031 is the magic number of another compiler' >middle.cmx
refuses middle.cmx inlayc -I hidden -c main.ml
cp hidden/base.cmx middle.cmx
refuses 'middle.cmx describes the unit Base' inlayc -I hidden -c main.ml
