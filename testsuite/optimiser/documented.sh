# Every reason and policy flag is in docs/decisions.md, and each example there gives its reason.
page=$ROOT/docs/decisions.md
sed -n '/^```ocaml/,/^```$/{/^```/!p}' "$page" >prelude
echo 'let run x = x + 1' >plugin.ml
inlayc -opaque -c plugin.ml

check_example() {
    local reason=$1 cell=$2 code flags=()
    code=$(cut -d'`' -f2 <<<"$cell")
    read -ra flags <<<"$(cut -d'`' -f4 <<<"$cell")"
    { cat prelude && echo "${code//\\|/|}"; } >main.ml
    if [[ $reason == forced ]]; then
        inlayc -O3 -inlining-report -c main.ml
        inlay show --json . >replay.jsonl
    fi
    inlayc -O3 -w -a -dcheck -inlining-report "${flags[@]}" -c main.ml
    grep -q "\"reason\":\"$reason\"" main.inlay.jsonl || echo "the example of $reason does not give it"
}

sed -n 's/^ *X([A-Z_]*, "\([a-z_]*\)", ".*/\1/p' "$ROOT/compiler/decisions/reasons.h" >reasons
(($(wc -l <reasons) > 50)) || fail "the reasons were not found"
while read -r reason; do
    row=$(grep "^| \`$reason\` |" "$page") || fail "$reason is not documented"
    check_example "$reason" "${row##* | }"
done <reasons >faults
[[ ! -s faults ]] || fail "$(<faults)"

for flag in $(head -1 main.inlay.jsonl | jq -r '.policy | keys[]'); do contains "$page" "| \`$flag "; done
