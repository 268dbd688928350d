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

# One inlined body makes two copies of a closure, whose sites must not share an identity.
cat >main.ml <<'ML'
let[@inline] lift f = Sys.opaque_identity (fun x -> f x + 1)
let both f g = (lift f, lift g)
let pair () = both (fun x -> x + 1) (fun x -> x * 2)
ML
inlayc -O3 -inlining-report -c main.ml
jq -rs -f "$HERE/data/audit.jq" main.inlay.jsonl >faults
[[ ! -s faults ]] || fail "$(<faults)"
