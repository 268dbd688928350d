# shellcheck shell=bash
# The time to compile real libraries, one process for each file, and the size of their code.
# shellcheck source=/dev/null
source "$ROOT/testsuite/harness/libraries.sh"

compile_all() { rm -rf "$1"/out/* && compile_from "$1" "" "${@:2}"; }

prepare_stdlib
prepare_yojson
row "Compile time" seconds peer ratio size
for library in stdlib yojson; do
    read -r report classic full peer < <(RUNS=${RUNS:-3} race \
        "compile_all $library inlayc -O3 -inlining-report" "compile_all $library inlayc -Oclassic" \
        "compile_all $library inlayc -O3" "compile_all $library ocamlopt")
    peer_bytes=$(code_bytes "$library"/out/*.o)
    compile_all "$library" inlayc -O3
    row "$library, -O3" "$full" "$peer" "$(ratio "$full" "$peer")" \
        "$(ratio "$(code_bytes "$library"/out/*.o)" "$peer_bytes")"
    row "$library, -Oclassic" "$classic" "$peer" "$(ratio "$classic" "$peer")"
    row "$library, -O3 with its log" "$report" "$full" "$(ratio "$report" "$full")"
done
