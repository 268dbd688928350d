# A dune project is compared and bisected across two commits.
cp -r "$HERE/data/calculator" project
cd project || exit
commit() { git add -A && git -c user.name=Tester -c user.email=tester@example.org commit -qm "$1"; }
git init -q .
commit 'Add the calculator'
checks=$(seq 60 | sed 's/.*/if a = -& then Printf.printf "%d %d" & b;/' | tr '\n' ' ')
sed -i "s/^let add a b =/& $checks/" lib/eval/arithmetic.ml
commit 'Report odd operands'

exits 0 inlay compare HEAD~1 HEAD --json --keep ../logs -- dune build ./bin/main.exe
mv stdout diff.json
prints Eval.Arithmetic.add jq -r '.causes[].cause' diff.json

# The test fails while the executable still calls `add`.
exits 0 inlay bisect ../logs/base ../logs/new --json --run '
    inlay exec -o ../trial -- dune build ./bin/main.exe || exit 125
    ! objdump -d _inlay/build/default/bin/main.exe | grep -E "(call|jmp).*Arithmetic.add>"'
mv stdout bisection.json
prints Eval.Arithmetic.add jq -r '.flips[].function' bisection.json
