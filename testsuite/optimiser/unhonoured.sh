# An unhonoured attribute warns once, at its call, with the log's reason, in both inliners.
cat >main.ml <<'ML'
let[@inline] unknown f x = (f [@inlined]) x
let first g = unknown g 1 + unknown g 2
let add a b = a + b
let partial x = (add [@inlined]) x
let unrolled f x = (f [@unrolled 2]) x
let rec scale k = function [] -> [] | x :: rest -> (k * x) :: scale k rest
let specialised k list = (scale [@specialised]) k list
let hinted f x = (f [@inlined hint]) x
let dead f x = if false then (f [@inlined]) x else x
let rec length = function [] -> 0 | _ :: rest -> 1 + (length [@tailcall]) rest
let rec last x = function [] -> x | x :: rest -> (last [@tailcall]) x rest
let endless list = (last [@unrolled 1000000]) 0 list
let omitting (f : a:int -> b:int -> int) = (f [@inlined]) ~b:1
let too_many_levels list = (length [@unrolled 1000]) list
ML

warnings() {
    awk '/^File / { line = $4 + 0 } /^Warning/ { print line, $2 + 0, $2 == 55 ? $NF : "" }' stderr |
        sort -n | xargs
}

for level in -Oclassic -O2 -O3; do
    exits 0 inlayc "$level" -c main.ml
    found=$(warnings)
    prints '1 55 (unknown_parameter). 4 55 (partial_application). 5 55 (unknown_parameter). 7 55 (recursive). 10 51 12 55 (growth_limit). 13 55 (unknown_parameter). 14 55 (too_deep).' \
        echo "$found"
done
exits 2 inlayc -warn-error +55 -c main.ml
