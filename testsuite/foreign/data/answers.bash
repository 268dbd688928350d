# What every compiler's records of the programs beside this file must yield.

# lost BASE NEW REGEX: the number of calls to a function that matches, which stopped being inlined.
lost() {
    inlay diff --json "$1" "$2" | jq --arg callee "$3" \
        '[.causes[].flips[] | select(.after == "not_inlined" and (.function | test($callee)))] | length'
}

# answers LANGUAGE RECORDS: RECORDS is a path in which VERSION stands for base, comment or pr.
answers() {
    local base=${2/VERSION/base} comment=${2/VERSION/comment} pr=${2/VERSION/pr} callee count format
    case $1 in
    c) callee='^mix$' count=3 ;;
    cpp) callee='Sum<.*>::add' count=5 ;;
    ocaml) callee='^Vec.dot$' count=1 ;;
    esac
    prints '[[],[],[]]' jq -c '[.causes, .added, .removed]' <(inlay diff --json "$base" "$comment")
    prints "$count" lost "$base" "$pr" "$callee"
    prints true jq --arg callee "$callee" '[.causes[].cause | test($callee)] | all' \
        <(inlay diff --json "$base" "$pr")
    prints 0 jq .regressions <(inlay diff --json "$pr" "$base")
    exits 0 inlay check "$base" "$comment"
    exits 1 inlay check "$base" "$pr"
    refuses "need" inlay check "$base" "$pr" --max-growth 1%
    prints '[null]' jq -sc 'map(.bytes) | unique' <(inlay functions --json "$pr")
    prints '[null]' jq -c '[.causes[] | .bytes, .allocations_gained] | unique' <(inlay diff --json "$base" "$pr")
    for format in svg html md sarif; do
        case $format in
        svg) exits 0 inlay graph "$base" "$pr" -o "view.$format" ;;
        *) exits 0 inlay report "$base" "$pr" -o "view.$format" ;;
        esac
        [[ -s view.$format ]]
    done
}
