# The shape of compiled matches, read from -dlambda.

# count WORD: how often it occurs in the Lambda of the program on standard input.
count() {
    cat >a.ml
    inlayc -O0 -w -a -dlambda -c a.ml >dump 2>&1
    { grep -o -- "$1" dump || true; } | wc -l
}
expect() { [[ $2 == "$1" ]] || fail "$(cat dump)"$'\n'"$3: $2, not $1"; }

merge='let f a b = match a, b with [], _ -> 1 | _, [] -> 2 | _ :: _, _ :: _ -> 3'
expect 2 "$(count is_int <<<"$merge")" "each list is tested once"
expect 1 "$(count '(block' <<<"$merge")" "only the module's block is made"
expect 1 "$(count '(block' <<<'let f c x y = let a, b = if c then x, y else y, x in a - b')" \
    "a let does not make its tuple"
expect 1 "$(count switch <<<'let f = function 1 | 3 -> 0 | 2 -> 1 | 900 -> 2 | _ -> 3')" "one switch"
expect 0 "$(count is_int <<<'type t = A | B | C let f = function A -> 5 | B | C -> 9')" \
    "constants need no test for blocks"

# Row i tests columns i and i + n, which makes a plain decision tree exponential.
crossed() {
    local i j
    echo 'let f = function'
    for ((i = 0; i < $1; i++)); do
        printf '| ()'
        for ((j = 0; j < 2 * $1; j++)); do
            if ((j % $1 == i)); then printf ', true'; else printf ', _'; fi
        done
        echo " -> $i"
    done
    echo '| _ -> -1'
}
tests=$(crossed 40 | count switch)
((tests >= 80 && tests < 800)) || fail "$tests tests for 80 constants"
