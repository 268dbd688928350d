# shellcheck shell=bash
# allocates_in_caller_region is about what a function does, not about its return mode.
cat >field.ml <<'END'
let[@inline never] allocator n = exclave_ stack_ (n, n)
let[@inline never] tail_caller n = allocator (n + 1)
let[@inline never] explicit_tail_caller n = exclave_ allocator (n + 2)
let[@inline never] unknown_caller (f : int -> local_ int * int) = f 1
let[@inline never] identity (local_ x) = x
let[@inline never] identity_caller (local_ x) = identity x
let[@inline never] empty_exclave (local_ x) = exclave_ x
let[@inline never] consumer n = fst (allocator n) + 1
let[@inline never] needs_no_region (local_ p : int * int) = fst (identity p) + 1
END
for level in -Oclassic -O2 -O3; do
    inlayc -c "$level" -inlining-report field.ml
    inlay functions --json . | jq -r 'select(.allocates_in_caller_region) | .name' | sort >found
    prints $'Field.allocator\nField.explicit_tail_caller\nField.tail_caller\nField.unknown_caller' cat found
done

# Every view tells it.
note="allocates in its caller's region"
inlay functions . >listing
prints 4 grep -c "$note" listing
inlay why . field.ml:8 >history
contains history "callee    $note"
inlay graph . -o calls.dot
grep -q '<b>Field.allocator<.*allocates in its caller' calls.dot || fail "the graph lacks the field"
for format in md html; do
    inlay report . -o "report.$format"
    grep -Eq 'Field.allocator[^|]* (<small>)?allocates in its caller' "report.$format" ||
        fail "the $format report lacks the field"
done

# shellcheck source=/dev/null
source "$ROOT/testsuite/views/data/terminal.bash"
terminal_start 120 30
enter 'inlay tui .'
sees "Field.allocator (in caller's region)"
