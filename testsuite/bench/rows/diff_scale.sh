# shellcheck shell=bash
# The time and memory of `inlay diff` as builds grow, with one unit in a hundred changed.

# write_unit FILE ATTRIBUTE: some thousand decisions.
write_unit() {
    awk -v attribute="$2" 'BEGIN {
        print "let" attribute " step x = x + 1"
        for (i = 0; i < 200; i++) printf "let f%d g x = g (step x) + step (g %d)\n", i, i }' >"$1"
}

mkdir base new
row "Diff at scale" decisions seconds MB growth
made=0 last=
for units in 100 1000; do
    for (( ; made < units; made++)); do
        write_unit base/u$made.ml ""
        (cd base && inlayc -c -inlining-report u$made.ml && rm u$made.{ml,cmi,cmx,o})
        if ((made % 100)); then
            ln {base,new}/u$made.inlay.jsonl
        else
            write_unit new/u$made.ml "[@inline never]"
            (cd new && inlayc -c -inlining-report u$made.ml)
        fi
    done
    read -r ours < <(race "inlay diff base new")
    row "$units units" "$(($(inlay show --json base/u0.inlay.jsonl | wc -l) * units))" "$ours" \
        "$(megabytes inlay diff base new)" "${last:+$(ratio "$ours" "$last")}"
    last=$ours
done
