# Growth is bounded, and the bound that is hit is the logged reason.
reasons() { inlay show --json . | jq -r "select(.caller == \"Main.$1\" and .kind == \"call\") | .reason" | sort -u | xargs; }
size() { inlay functions --json . | jq "select(.name == \"Main.$1\") | .size"; }

cat >main.ml <<'ML'
let step x = (x * x * 7 / 3) + (x mod 13) + (x / 17)
let twice f x = f (f x)
let four f x = twice f (twice f x)
let sixteen f x = four f (four f (four f (four f x)))
let run x = sixteen step (sixteen step x)
let plain x = step x + 1
ML
inlayc -O3 -inlining-report -inline-max-depth 1 -inline-classic-function-size 0 \
    -inline-max-specialised-size 0 -c main.ml
reasons run >found
contains found too_deep

inlayc -O3 -inlining-report -inline-max-depth 50 -inline-threshold 1000 -inline-max-growth 100 -c main.ml
reasons run >found
contains found growth_limit
(($(size run) < 400)) || fail "run grew to $(size run)"

inlayc -O3 -inlining-report -inline-classic-function-size 1 -inline-small-function-size 2 \
    -inline-large-function-size 3 -c main.ml
prints too_large reasons plain

# Each level doubles the code, and attributes ask for all of it.
{
    echo 'let[@inline] f0 x = Sys.opaque_identity x + 1'
    for i in {1..40}; do echo "let[@inline] f$i x = f$((i - 1)) (f$((i - 1)) x)"; done
} >main.ml
inlayc -O3 -inlining-report -c main.ml
reasons f40 >found
contains found growth_limit
(($(size f40) < 30000)) || fail "f40 grew to $(size f40)"

# So does each functor.
{
    echo 'module type S = sig val f : int -> int end'
    echo 'module F0 (X : S) = struct let f x = X.f (X.f x) end'
    for i in {1..30}; do echo "module F$i (X : S) = F$((i - 1)) (F$((i - 1)) (X))"; done
    echo 'module A = F30 (struct let f = succ end)'
} >main.ml
inlayc -O3 -inlining-report -c main.ml
contains main.inlay.jsonl '"reason":"growth_limit"'
