# shellcheck shell=bash
# The code that -O3 generates, beside ocamlopt's: its time, memory and size, and the time to build it.
row "Generated code, -O3" seconds ocamlopt ratio MB ocamlopt size "build s" ocamlopt
times=() sizes=()
for source in $(programs); do
    build "$source" ours inlayc -O3
    build "$source" peer ocamlopt
    read -r ours peer < <(race ours/program peer/program)
    times+=("$(ratio "$ours" "$peer")")
    sizes+=("$(ratio "$(code_bytes ours/program.o)" "$(code_bytes peer/program.o)")")
    row "$(basename "$source" .ml)" "$ours" "$peer" "${times[-1]}" \
        "$(megabytes ours/program)" "$(megabytes peer/program)" "${sizes[-1]}" \
        "$(seconds inlayc -O3 ours/program.ml -o ours/program)" \
        "$(seconds ocamlopt peer/program.ml -o peer/program)"
done
row "geometric mean" "" "" "$(mean "${times[@]}")" "" "" "$(mean "${sizes[@]}")"
