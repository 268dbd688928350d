# Builds of real libraries, with logs, that can be edited and rebuilt quickly.
#
# A library is a folder with its sources, `commands` (the arguments of each compilation, in order)
# and `out` (the objects and logs).

# The library's own build script says what to compile; a stand-in for the compiler takes notes.
prepare_stdlib() {
    cat >recorder <<END
#!/usr/bin/env bash
case \$1 in
-where) echo "$PWD/stdlib/out" ;;
-depend) inlayc "\$@" ;;
-c) echo "-nostdlib -I out \$*" | sed "s|\$PWD/||" >>commands && touch "\$(sed 's/cmx\$/o/' <<<"\${!#}")" ;;
esac
END
    chmod +x recorder
    "$ROOT/stdlib/build.sh" "$(ocamlopt -where)" stdlib recorder
}

prepare_yojson() {
    mkdir -p yojson/out
    cp "$(ocamlopt -where)"/yojson/yojson.ml{,i} yojson
    # Its line directives name files that are not installed.
    sed -i 's/^ *# *[0-9][0-9]* ".*$//' yojson/yojson.ml
    printf -- "-c -w -a -I out %s -o out/yojson.cmx\n" yojson.mli yojson.ml >yojson/commands
}

# compile_from FOLDER FIRST COMPILER...: from the command for the file FIRST on; all if it is "".
compile_from() (
    local arguments
    cd "$1" || exit
    while read -r -a arguments; do "${@:3}" "${arguments[@]}" || exit; done < <(sed -n "/ $2/,\$p" commands)
)

# compile FOLDER FIRST FLAG...: with logs.
compile() { compile_from "$1" "$2" inlayc -O3 -inlining-report "${@:3}"; }

# prepare LIBRARY
prepare() {
    "prepare_$1"
    compile "$1" ""
}

# Statements that make any function too large to inline.
growth=$(for i in {1..40}; do printf 'Stdlib.output_byte Stdlib.stdout (Stdlib.input_byte Stdlib.stdin + %d); ' "$i"; done)

# grow FILE LINE: the function whose heading ends on that line. No line is added.
grow() { sed -i -E "$2s/ =( |\$)/ = if Stdlib.input_byte Stdlib.stdin = 0 then ($growth); /" "$1"; }

# pick SEED: one of the lines of its input.
pick() {
    awk -v seed="$1" '{ lines[NR] = $0 } END { if (NR) print lines[(seed * 7919 + int(seed / 3) * 104729) % NR + 1] }'
}
