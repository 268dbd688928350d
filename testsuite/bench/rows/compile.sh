# shellcheck shell=bash
# The time to compile real libraries, one process for each file, and the size of their code.
installed=$(ocamlopt -where)

# The library's own build script says what to compile; a stand-in for the compiler takes notes.
list_stdlib_commands() {
    cat >recorder <<END
#!/usr/bin/env bash
case \$1 in
-where) echo "$PWD/stdlib/out" ;;
-depend) inlayc "\$@" ;;
-c) echo "-nostdlib -I out \$*" >>"$PWD/stdlib.commands" && touch "\$(sed 's/cmx$/o/' <<<"\${!#}")" ;;
esac
END
    chmod +x recorder
    "$ROOT/stdlib/build.sh" "$installed" stdlib recorder
}

list_yojson_commands() {
    mkdir -p yojson/out
    cp "$installed"/yojson/yojson.ml{,i} yojson
    printf -- "-c -w -a -I out %s -o out/yojson.cmx\n" yojson.mli yojson.ml >yojson.commands
}

compile_all() {
    local library=$1 arguments
    shift
    (cd "$library" && rm -f out/* &&
        while read -r -a arguments; do "$@" "${arguments[@]}" || exit; done <"../$library.commands")
}

list_stdlib_commands
list_yojson_commands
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
