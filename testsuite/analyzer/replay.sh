# A replayed log gives its outcomes and its code whatever the policy, and one entry asks "what if".
# shellcheck source=data/shop.bash
source "$HERE/data/shop.bash"

outcomes() { inlay show --json "$1" | jq -c '[.id, .outcome]' | sort; }
code() { inlay functions --json "$1" | jq -c 'select(.symbol) | [.name, .bytes]' | sort; }

# replays FOLDER FILE...
replays() {
    local folder=$1 zeros=()
    for limit in classic-function-size small-function-size large-function-size threshold \
        max-specialised-size max-nest-size max-growth max-depth; do
        zeros+=("-inline-$limit" 0)
    done
    (cd "$folder" && inlayc -O3 -w -a -inlining-report -c "${@:2}")
    code "$folder" >wanted-code
    inlay show --json "$folder" >"$folder/replay"
    outcomes "$folder" >wanted
    (cd "$folder" && inlayc -O3 -inlining-report "${zeros[@]}" -inlining-replay replay -w -a+55 -c "${@:2}" 2>warnings)
    diff wanted <(outcomes "$folder") || fail "in $folder"
    prints "" cat "$folder/warnings"
    diff wanted-code <(code "$folder")
}

variant shop
replays shop "${shop_files[@]}"
(cd shop && inlayc {config,money,item,cart,main}.cmx -o replayed && prints "$(./main)" ./replayed)
for program in "$ROOT"/testsuite/bench/programs/{json_parser,ray_tracer,sales_report}.ml; do
    rm -rf program && mkdir program && cp "$program" program/main.ml
    replays program main.ml
done

variant base
variant forced
inlay why --json base Money.value | jq -c '{id, outcome: "not_inlined"}' >forced/entries
compile forced -inlining-replay entries
prints '["not_inlined","forced"]' jq -c '[.outcome, .reason]' <(inlay why --json forced Money.value)
prints '["flags"]' jq -c '[.causes[].cause]' <(inlay diff --json base forced)

cd forced || exit
echo '{"id":"Cart@0000000000000001","outcome":"inlined"}' >entries
exits 0 inlayc -c -O3 -inlining-replay entries cart.ml
contains stderr "matches no site"
inlay show --json ../base --kind call | jq -c 'select(.function == null) | {id, outcome: "inlined"}' >entries
exits 0 inlayc -c -O3 -inlining-replay entries main.ml
contains stderr "Cannot replay"
