# shellcheck shell=bash
# The code that -O3 generates, beside ocamlopt's: its time, its memory, the size of the program's own
# object and of the whole executable, and the time to build it.
row "Generated code, -O3" seconds ocamlopt ratio MB ocamlopt object linked "build s" ocamlopt
times=() sizes=() linked=()
for source in $(programs); do
    build "$source" ours inlayc -O3
    build "$source" peer ocamlopt
    read -r ours peer < <(race ours/program peer/program)
    times+=("$(ratio "$ours" "$peer")")
    sizes+=("$(ratio "$(code_bytes ours/program.o)" "$(code_bytes peer/program.o)")")
    linked+=("$(ratio "$(code_bytes ours/program)" "$(code_bytes peer/program)")")
    row "$(basename "$source" .ml)" "$ours" "$peer" "${times[-1]}" \
        "$(megabytes ours/program)" "$(megabytes peer/program)" "${sizes[-1]}" "${linked[-1]}" \
        "$(seconds inlayc -O3 ours/program.ml -o ours/program)" \
        "$(seconds ocamlopt peer/program.ml -o peer/program)"
done
row "geometric mean" "" "" "$(mean "${times[@]}")" "" "" "$(mean "${sizes[@]}")" "$(mean "${linked[@]}")"
