# shellcheck shell=bash
# Random programs print what ocamlopt's build of them prints. SEEDS lists more to try.
cp "$HERE/data/generate.ml" .
ocamlopt -w -a generate.ml -o generate
for seed in ${SEEDS:-1 2 3}; do
    ./generate "$seed" >program.ml
    ocamlopt -w -a program.ml -o reference
    ./reference >expected
    for level in ${LEVELS:--O0 -Oclassic -O2 -O3}; do
        inlayc -w -a -dcheck "$level" program.ml -o program
        INLAY_GC_STRESS=1 ./program | cmp - expected || fail "seed $seed differs at $level"
    done
done
