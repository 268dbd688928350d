# Two revisions are built apart from the user's tree, which stays as it is.
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.org
export TMPDIR=$PWD/temporary
mkdir -p "$TMPDIR" "the project/src"
out=$PWD
git -C "the project" init -q -b main
cp "$ROOT"/testsuite/demo/base/*.ml "the project/src"
sed -i 's/40_000/50/' "the project/src/main.ml"
printf 'main: *.ml\n\tocamlopt -O3 point.ml geo.ml route.ml planner.ml main.ml -o main\n' >"the project/src/Makefile"
in_project() (cd "$out/the project/src" && "$@")
in_project git add -A
in_project git commit -qm "Plan routes"
in_project git switch -qc change
cp "$ROOT/testsuite/demo/change/route.ml" "the project/src"
in_project git commit -qam "Turn back"
cp "$ROOT/testsuite/demo/change/point.ml" "the project/src"

state() { find "the project" -type f -print0 | sort -z | xargs -0 cksum; }
causes() { in_project inlay compare --json "$@" | jq -r '[.causes[].cause] | sort | join(" ")'; }
state >before

prints "Route.length.walk" causes main HEAD --keep "$out/kept" -- make
prints "Route.length.walk" causes main...HEAD -- inlayc -O3 -c point.ml geo.ml route.ml
prints "Point.check Route.length.walk" causes "$out/kept/base" . -- make
exits 0 in_project inlay compare HEAD --run ./main -- make
contains stdout "CPU time went from"
contains stdout "Point.check was edited"
contains stdout "103,948 times"
exits 0 in_project inlay compare main HEAD -o "$out/report.md" -- make
contains report.md walk

refuses "the build of main failed" in_project inlay compare main HEAD -- sh -c "echo no such target; exit 3"
contains stderr "no such target"
refuses "cannot write" in_project inlay compare main HEAD -o nowhere/report.md -- false
refuses "holds no logs" in_project inlay compare main "$TMPDIR" -- false
refuses "neither a git revision" in_project inlay compare mian HEAD -- make
# The build interrupts the comparison, as a user would.
# shellcheck disable=SC2016
exits 143 in_project bash -c 'exec inlay compare main HEAD -- sh -c "kill -TERM $$; sleep 60"'
prints "" ls -A "$TMPDIR"
state | cmp - before

# With no flip, the edits are ranked by the work that they add.
in_project git checkout -q .
sed -i 's/~attempts:50/~attempts:60/' "the project/src/main.ml"
exits 0 in_project inlay compare HEAD --run ./main -- make
contains stdout "No decision flipped"
contains stdout Executions

# A submodule is built at the commit that each side names, or as it stands.
in_host() (cd "$out/host" && "$@")
git init -q -b main host
git init -q -b main "host/the library"
echo 'let double x = 2 * x' >"host/the library/lib.ml"
echo 'let quadruple x = Lib.double (Lib.double x)' >host/main.ml
commit_both() {
    in_host git -C "the library" add -A
    in_host git -C "the library" commit -qm "$1"
    in_host git -c advice.addEmbeddedRepo=false add -A 2>/dev/null
    in_host git commit -qm "$1"
}
host_causes() {
    in_host inlay compare --json "$@" -- inlayc -c -I "the library" "the library/lib.ml" main.ml |
        jq -r '[.causes[].cause] | join(" ")'
}
commit_both "Double"
sed -i 's/let/let[@inline never]/' "host/the library/lib.ml"
prints Lib.double host_causes HEAD .
commit_both "Keep it out of line"
prints Lib.double host_causes HEAD~ HEAD
prints "" host_causes HEAD .
