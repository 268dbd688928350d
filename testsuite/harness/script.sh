#!/usr/bin/env bash
# Runs a test script, which fails at its first failing command, with these assertions defined.
set -eEu -o pipefail
shopt -s extglob
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR

fail() {
    echo "$*" >&2
    exit 1
}

# exits STATUS COMMAND...: leaves what the command printed in the files `stdout` and `stderr`.
exits() {
    local wanted=$1 status=0
    shift
    "$@" >stdout 2>stderr || status=$?
    [[ $status == "$wanted" ]] || fail "$(tail -n 20 stderr)"$'\n'"status $status, not $wanted: $*"
}

# contains FILE TEXT, lacks FILE TEXT
contains() { grep -qaF -- "$2" "$1" || fail "$(head -n 20 "$1")"$'\n'"$1 lacks: $2"; }
lacks() { ! grep -aF -- "$2" "$1" || fail "$1 contains: $2"; }

# prints TEXT COMMAND...: it succeeds, and prints exactly this.
prints() {
    exits 0 "${@:2}"
    [[ $(<stdout) == "$1" ]] || fail "$(diff <(echo "$1") stdout)"$'\n'"wrong output from: ${*:2}"
}

# refuses TEXT COMMAND...: it exits with 2, and its message contains this.
refuses() {
    exits 2 "${@:2}"
    contains stderr "$1"
}

# rejections PRELUDE: each line of input is `MESSAGE => PROGRAM`. The prelude compiles, and with the
# program after it, fails on the program's line with that message.
rejections() {
    local entry line
    printf '%s\n' "$1" >prelude.ml
    inlayc -w -a -stop-after typing -c prelude.ml
    line=$(($(wc -l <prelude.ml) + 1))
    while IFS= read -r entry; do
        printf '%s\n' "$1" "${entry#* => }" >wrong.ml
        refuses "${entry%% => *}" inlayc -w -a -stop-after typing -c wrong.ml
        contains stderr "line $line,"
    done
}

# shellcheck source=/dev/null
source "$1"
