#!/usr/bin/env bash
# Compiles the standard library from the sources that an OCaml installation holds.
#
# usage: build.sh SOURCE_DIR WORK_DIR INLAYC [FLAG...]
#
# The artifacts go where `INLAYC -where` says. Units are compiled one after another, so what
# each can inline from the others is the same on every run.
set -euo pipefail
export LC_ALL=C
unset INLAYC_FLAGS

source_dir=$(realpath "$1")
work=$2
inlayc=$(realpath "$3")
shift 3
flags=("$@")
library=$("$inlayc" -where)

# The library's modules are the targets of Stdlib's aliases, and its internal units.
copy_sources() {
    local name
    cp "$source_dir"/{stdlib.ml,stdlib.mli,std_exit.ml,camlinternal*.ml,camlinternal*.mli} .
    for name in pervasives $(sed -n '/MODULE_ALIASES/,$s/^module \([A-Za-z0-9_]*\) *=.*/\1/p' stdlib.mli); do
        name=$source_dir/${name,}
        [[ ! -e $name.ml ]] || cp "$name.ml" .
        [[ ! -e $name.mli ]] || cp "$name.mli" .
    done
    sed -i '/MODULE_ALIASES/,$s/^\(module [A-Za-z0-9_]* *= *\)\(Stdlib__\)\?/\1Stdlib__/' stdlib.ml{,i}
    # OCaml 4 installs the interface of a compatibility library under this name.
    if grep -q 'Stdlib\.Bigarray' bigarray.mli; then rm bigarray.mli; fi
}

units=()

compile() {
    local file=$1 unit=${1%.*} extra=()
    case $unit in
    stdlib) extra=(-nopervasives -no-alias-deps) ;;
    camlinternalFormatBasics | camlinternalAtomic) extra=(-nopervasives) ;;
    float | *Labels) extra=(-nolabels -no-alias-deps) ;;
    esac
    [[ $unit == @(stdlib|std_exit|camlinternal*) ]] || unit=stdlib__${unit^}
    "$inlayc" -c -w -a "${flags[@]}" "${extra[@]}" "$file" -o "$library/$unit.cmx" ||
        { echo "while compiling $file in $PWD: status $?" >&2 && exit 1; }
    [[ $file == *.mli || $unit == std_exit ]] || units+=("$library/$unit.cmx")
}

rm -rf "$work"
mkdir -p "$work" "$library"
rm -f "$library"/*.{cmi,cmx,o} "$library"/stdlib.{cmxa,a}
cd "$work"
copy_sources
sed -n 's/^let ocaml_version = "\(.*\)".*/\1/p' sys.ml >"$library/VERSION"
# Makefiles include this, and dune insists on one.
printf '%s\n' ARCH=amd64 MODEL=default SYSTEM=linux O=o A=a SO=so EXE= EXT_OBJ=.o EXT_LIB=.a \
    EXT_DLL=.so EXT_ASM=.s NATIVE_COMPILER=true NATDYNLINK=false SUPPORTS_SHARED_LIBRARIES=false \
    >"$library/Makefile.config"

# Every unit opens Stdlib, and generated code calls the internal units, without naming them.
order=$("$inlayc" -depend -sort stdlib.ml camlinternal*.ml *.mli *.ml | tr ' ' '\n' | awk '!seen[$0]++')
for file in $order; do compile "$file"; done
"$inlayc" -a "${units[@]}" -o "$library/stdlib.cmxa"
for unit in "${units[@]}"; do rm "${unit%.cmx}.o"; done

# A project may list these and use nothing of them. If it does use one, inlayc says what to do,
# which is more than a build tool says of a missing file.
mkdir -p "$library"/{threads,compiler-libs}
for name in unix str dynlink threads/threads compiler-libs/ocaml{common,bytecomp,optcomp,toplevel}; do
    "$inlayc" -a -o "$library/$name.cmxa"
    touch "$library/$name.cma"
done
