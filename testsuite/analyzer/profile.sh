# Counts are exact at every level, whether a call is inlined or not, and runs add up.
cat >lib.ml <<'E2'
let square x = x * x
let[@inline never] pair x = Sys.opaque_identity (x, x)
let rec count n total = if n = 0 then total else count (n - 1) (total + square n)
let rec depth n = if n = 0 then 0 else 1 + depth (n - 1)
let rec even n = n = 0 || odd (n - 1)
and odd n = n <> 0 && even (n - 1)
let local n =
  let finish x = print_int x; x + n in
  if n land 3 = 0 then finish 1
  else finish 2
E2
cat >main.ml <<'E2'
let () =
  for i = 1 to 700 do
    if i mod 7 = 0 then ignore (Lib.pair i);
    ignore (Sys.opaque_identity (Lib.square i))
  done;
  print_int (Lib.count (Sys.opaque_identity 50) 0 + Lib.depth (Sys.opaque_identity 30));
  List.iter (fun x -> print_int (Lib.square x)) (Sys.opaque_identity [ 1; 2; 3 ]);
  for i = 1 to 20 do ignore (Lib.local i) done;
  assert (Lib.even (Sys.opaque_identity 40));
  if Array.length Sys.argv > 1 then failwith "stopped"
E2

# total KIND FILE LINE FUNCTION FIELD: over every copy of the site.
total() {
    inlay show --json . --profile inlay.profile | jq -s --arg site "$1 $2 $3 $4" \
        "map(select(\"\\(.kind) \\(.file) \\(.line) \\(.function)\" == \$site) | .${5:-count} // 0) | add"
}

for level in -O0 -Oclassic -O2 -O3; do
    rm -f inlay.profile
    inlayc $level -inlining-report lib.ml main.ml -o plain
    inlay show --json . >decisions
    inlayc $level -inlining-report -inlining-profile lib.ml main.ml -o counted
    prints "$(<decisions)" inlay show --json .
    prints "$(./plain)" ./counted
    prints 100 total call main.ml 3 Lib.pair
    prints 700 total call main.ml 4 Lib.square
    prints 3 total call main.ml 7 Lib.square
    prints 50 total call lib.ml 3 Lib.square
    prints 50 total call lib.ml 3 Lib.count
    prints 51 total loop lib.ml 3 Lib.count
    prints 20 total call lib.ml 5 Lib.odd
    prints 20 total call lib.ml 6 Lib.even
    prints 21 total loop lib.ml 5 Lib.even
    prints 5 total call lib.ml 9 Lib.local.finish
    prints 15 total call lib.ml 10 Lib.local.finish
    prints 31 total loop lib.ml 4 Lib.depth
    prints 300 total alloc lib.ml 2 Lib.pair words_allocated
done

exits 2 ./counted "an uncaught exception"
prints 1400 total call main.ml 4 Lib.square
INLAY_PROFILE=other.profile ./counted >/dev/null
prints 2100 jq -s '.[0].count' <(inlay show --json . --profile inlay.profile --profile other.profile)

head -c -20 other.profile >cut.profile
refuses "cut.profile is damaged" inlay show . --profile cut.profile
sed -i 's/x \* x/x + x/' lib.ml
inlayc -O3 -inlining-report lib.ml main.ml -o plain
refuses "inlay.profile is from other code" inlay show . --profile inlay.profile
