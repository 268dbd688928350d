# A replayed log gives its outcomes whatever the policy, and one entry asks "what if".
# shellcheck source=data/shop.bash
source "$HERE/data/shop.bash"

outcomes() { inlay show --json "$1" --kind call,loop | jq -c '[.id, .outcome]' | sort; }

# replays FOLDER COMPILE...: the command compiles in the current folder.
replays() {
    local folder=$1 zeros=()
    for limit in classic-function-size small-function-size large-function-size threshold max-specialised-size; do
        zeros+=("-inline-$limit" 0)
    done
    (cd "$folder" && inlayc -O3 -w -a -inlining-report "${@:2}" -o main && ./main >expected)
    inlay show --json "$folder" >"$folder/replay"
    outcomes "$folder" >wanted
    (cd "$folder" && inlayc -O3 -inlining-report "${zeros[@]}" -inlining-replay replay -w -a+55 "${@:2}" -o main 2>warnings)
    diff wanted <(outcomes "$folder") || fail "in $folder"
    prints "" cat "$folder/warnings"
    (cd "$folder" && ./main | cmp - expected)
}

variant shop
replays shop "${shop_files[@]}"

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
