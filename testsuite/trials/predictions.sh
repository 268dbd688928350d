# Recompiles with the flags that `inlay why` predicts, and looks whether the decision is reversed.
# TRIALS predictions are sampled; at least 95 in 100 must hold.
# shellcheck source=/dev/null
source "$ROOT/testsuite/harness/libraries.sh"
libraries=(stdlib yojson)
for library in "${libraries[@]}"; do
    prepare "$library"
    inlay show --json "$library/out" --kind call,loop |
        jq -r 'select(.eliminated | not) | "\(.outcome == "not_inlined") \(.limit != null or .kind == "loop") \(.id)"' >"$library.sites"
done

# The outcome at the site of `story`. A copy has no record once its original is inlined, in whichever
# unit that is.
outcome_in() {
    inlay show --json "$@" | { grep -E "$id|\"line\":$(jq .line story)," || true; } | jq -sr --slurpfile story story '$story[0] as $site
        | map(select(.id == $site.id)) + map(select($site.outcome == "not_inlined" and
            .outcome == "inlined" and ([.file, .line, .column] == ($site | [.file, .line, .column]))))
        | .[0].outcome // "gone"'
}

tried=0 confirmed=0
for ((seed = ${SEED:-1}; tried < ${TRIALS:-4}; seed++)); do
    library=${libraries[seed % 2]}
    # Refusals are rarer, and asked about more, so they are half of the sample.
    case $((seed / 2 % 2)) in 0) class='^true true' ;; 1) class='^false' ;; esac
    id=$(grep "$class" "$library.sites" | pick "$seed" | cut -d' ' -f3)
    unit=${id%@*}
    inlay why --json "$library/out" "$id" >story
    mapfile -t flags < <(jq -r '.flip // [] | .[]' story)
    [[ ${#flags[@]} -gt 0 ]] || continue
    rm -rf flipped
    cp -r "$library" flipped
    sed -i "/${unit,}.cmx/ { /\.ml /q }" flipped/commands
    compile flipped "" "${flags[@]}"
    outcome=$(outcome_in "flipped/out/${unit,}.inlay.jsonl")
    [[ $outcome != gone ]] || outcome=$(outcome_in flipped/out --function "$(jq -r .function story)")
    tried=$((tried + 1))
    if [[ $outcome != gone && $outcome != "$(jq -r .outcome story)" ]]; then
        confirmed=$((confirmed + 1))
    else
        echo "seed $seed: $id is $outcome with ${flags[*]}: $(jq -c '[.function, .reason, .size, .depth]' story)"
    fi
done
echo "$confirmed of $tried predictions confirmed"
((100 * (confirmed + 1) > 95 * tried)) || fail "too few"
