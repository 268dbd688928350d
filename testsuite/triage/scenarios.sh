# Each folder of data/ holds two versions of a program, and in truth.json the cause of their
# difference: the exact `causes`, some of the `flips`, and optionally `added` callees and `pr_flags`.
build() (
    cp -r "$scenario/$1" . && cd "$1" || exit
    # shellcheck disable=SC2046
    inlayc -O3 -inlining-report "${@:2}" -c $(inlayc -depend -sort ./*.ml)
)

for scenario in "$HERE"/data/*; do
    rm -rf base pr
    mapfile -t flags < <(jq -r '.pr_flags // [] | .[]' "$scenario/truth.json")
    build base
    build pr "${flags[@]}"
    inlay diff --json base pr >diff.json
    jq -e --slurpfile truths "$scenario/truth.json" '
        $truths[0] as $truth | [.causes[].flips[]] as $flips | [.added[].function] as $added
        | ([.causes[].cause] | sort) == ($truth.causes | sort)
          and all($truth.flips[]; . as $wanted | any($flips[]; . + $wanted == .))
          and (($truth.added // []) - $added) == []
          and ($truth.added != [] or $added == [])' diff.json >/dev/null ||
        fail "${scenario##*/}: $(<diff.json)"
done
