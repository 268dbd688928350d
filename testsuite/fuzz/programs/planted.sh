#!/usr/bin/env bash
# Shows that the fuzzer catches optimiser bugs. Each is planted in a copy of one source file,
# and must be found within the first thousand programs.
#
# usage: planted.sh BUILD_DIR
set -euo pipefail
here=$(dirname "$(realpath "$0")")
root=$here/../../..
build=$(realpath "$1")
work=$build/fuzz/planted

# plant DESCRIPTION FILE RIGHT WRONG
plant() {
    local source
    source=$(<"$root/$2")
    [[ $source == *"$3"* ]] || { echo "$2 no longer holds: $3" >&2 && exit 2; }
    echo "planted: $1"
    echo "${source/"$3"/"$4"}" >planted.c
    # The linker then has no need of the library's own version of that file.
    cc -std=c11 -D_GNU_SOURCE -I"$root" planted.c "$build/obj/compiler/driver/main.o" \
        "$build/obj/libcompiler.a" -pthread -ljansson -lm -o bin/inlayc
    "$build/tests/fuzz-programs" "$work/bin/inlayc" "$here/prelude.ml" 0 1000 >report || true
    grep 'disagrees with ocamlopt' report || { cat report && echo "the fuzzer missed it" && exit 1; } >&2
}

rm -rf "$work"
mkdir -p "$work/bin"
cp -r "$build/lib" "$work"
cd "$work"

plant "a store leaves earlier loads of its field available" compiler/cps/known.c \
    'clock->overwritten[memory_class(OP_MUTABLE_FIELD, let->imm)] = clock->now;' 'return;'
plant "the bounds prover lets an index equal the length" compiler/simplify/bounds.c \
    'check->args[1], -1, at)' 'check->args[1], 0, at)'
plant "a block moves to the stack though its callee keeps it" compiler/simplify/stack.c \
    'return call_releases(use);' 'return use->let->result_count > 0;'
echo "all three were caught"
