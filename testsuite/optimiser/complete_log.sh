# In the standard library, every call has exactly one final record, and logging changes no code.
build_library() {
    mkdir -p "$1/bin"
    cp "$BUILD/bin/inlayc" "$1/bin"
    (cd "$1" && "$ROOT/stdlib/build.sh" "$(cut -d' ' -f1 "$BUILD/stdlib.choice")" work bin/inlayc "${@:2}")
}

audit() {
    local log
    for log in "$1"/lib/inlay/*.inlay.jsonl; do jq -rs -f "$HERE/data/audit.jq" "$log"; done >faults
    [[ ! -s faults ]] || fail "$(head -20 faults)"
    (($(cat "$1"/lib/inlay/*.inlay.jsonl | grep -c '^{"type":"call"') > 3000)) || fail "too few calls"
}

build_library classic -Oclassic -inlining-report -dcheck
audit classic
build_library logged -O3 -inlining-report -dcheck
audit logged

build_library plain -O3
for file in plain/lib/inlay/*.{cmx,a}; do cmp "$file" "logged/${file#plain/}"; done

build_library 'else where/é' -O3 -inlining-report -dcheck
for log in logged/lib/inlay/*.inlay.jsonl; do cmp "$log" "else where/é/${log#logged/}"; done

cat >main.ml <<'ML'
(* One inlined body makes two copies of a closure. *)
let[@inline] lift f = Sys.opaque_identity (fun x -> f x + 1)
let both f g = (lift f, lift g)
let pair () = both (fun x -> x + 1) (fun x -> x * 2)

(* A call is specialised twice, as more of its arguments become known. *)
let rec sum f g = function [] -> 0 | x :: rest -> f x + g x + sum f g rest
let[@inline] scaling k = (k, fun x -> x * k)
let late list =
  let maker = ref scaling in
  sum (fun x -> x + 1) (snd (!maker (Sys.opaque_identity 1))) list

(* The wrapper for an omitted label holds an over-application, and is over-applied. *)
let[@inline never] staged ~a ~b = print_int a; fun ~c -> a + b + c
let omitted x = let rest = staged ~c:x in 1 + rest ~a:1 ~b:2
let[@inline never] stepped ~a = print_int a; fun ~b -> print_int b; fun c -> a + b + c
let surplus x = let rest = stepped ~b:x in 1 + rest ~a:1 2

(* Peeled iterations and levels of recursion repeat the same site. *)
let rec ack m n = if m = 0 then n + 1 else if n = 0 then ack (m - 1) 1 else ack (m - 1) (ack m (n - 1))
let unrolled m n = (ack [@unrolled 3]) m n

(* Copies of a partial application become functions. *)
let rec sums = function
  | [] -> Seq.empty
  | x :: rest -> Seq.append (Seq.map (fun y -> x + y) (List.to_seq rest)) (fun () -> sums rest ())
ML
for level in -Oclassic -O3; do
    inlayc "$level" -warn-error +55 -inlining-report -c main.ml
    jq -rs -f "$HERE/data/audit.jq" main.inlay.jsonl >faults
    [[ ! -s faults ]] || fail "$(<faults)"
done
