#!/usr/bin/env bash
# Runs one test in an empty folder. Prints PASS or FAIL and its name, then what a failure said.
set -u
TEST=$(realpath "$1")
HERE=$(dirname "$TEST")
export TEST HERE
harness=$ROOT/testsuite/harness
work=$(mktemp -d)
if [[ ${KEEP:-} ]]; then echo "$1 ran in $work/test"; else trap 'chmod -R u+rwx "$work"; rm -rf "$work"' EXIT; fi
mkdir "$work/test" && cd "$work/test" || exit

# A Criterion program counts once for each of its tests.
case $TEST in
*-tests) command=("$TEST" --jobs 1 --tap="$work/results") ;;
*.ml) command=(bash "$harness/script.sh" "$harness/program.sh") ;;
*) command=(bash "$harness/script.sh" "$TEST") ;;
esac

if timeout -k 5 "${TIMEOUT:-300}" "${command[@]}" </dev/null >"$work/output" 2>&1; then
    if [[ -e $work/results ]]; then sed -n 's/^ok - /PASS /p' "$work/results"; else echo "PASS $1"; fi
else
    report="FAIL $1 (status $?)"$'\n'$(tail -n 30 "$work/output" | cut -c 1-300 | sed 's/^/    /')
    echo "$report"
fi
