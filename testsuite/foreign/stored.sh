# Records of compilers that are not packaged, and the traps of each format.
data=$HERE/data
# shellcheck source=/dev/null
source "$data/answers.bash"
for compiler in clang22 gcc16; do
    answers c "$data/c/VERSION/$compiler"
    answers cpp "$data/cpp/VERSION/$compiler"
done
answers ocaml "$data/ocaml/VERSION/oxcaml"
answers ocaml "$data/ocaml/VERSION/flambda"

field() { inlay why --json "$1" "$2" | jq -c "$3"; }

# OxCaml blames a missing .cmx, but the callee's own report has the true reason.
prints '["Main.run.go","too_large",null]' field "$data/ocaml/pr/oxcaml" Vec.dot '[.caller, .reason, .size]'
prints '"opaque"' field "$data/ocaml/pr/oxcaml/main.0.inlining.org" Vec.dot .reason
# Flambda decides again in each round.
prints '["not_inlined","inlined"]' field "$data/ocaml/base/flambda" main.ml:1:31 '[.history[].outcome]'
# Clang stops counting once a cost is past the threshold.
prints '[675,674,true,null]' field "$data/edge/clang14" huge '[.measured, .threshold, .lower_bound, .size]'
exits 0 inlay show "$data/edge/clang14"
contains stdout "it's wrapped.c:10"
# A C++ function may be named without its signature.
exits 0 inlay check "$data/cpp/base/clang22" --require-inlined sum_ends
exits 0 inlay check "$data/c/base/clang22" --require-loop gcd

refuses "do not correspond" inlay diff "$data/c/base/clang22" "$data/c/pr/gcc16"
refuses "other records" inlay show "$data/c/base"
refuses "holds no IR" inlay ir "$data/c/base/gcc16" --function mix

mkdir cut crlf empty
for file in c/pr/clang22/digest.opt.yaml c/pr/gcc16/digest.c.opt-record.json.gz \
    ocaml/pr/flambda/main.0.inlining.org; do
    head -c 1000 "$data/$file" >"cut/${file##*/}"
    [[ $file != *.org ]] || head -n 4 "$data/$file" >"cut/${file##*/}"
    refuses "${file##*/}" inlay show "cut/${file##*/}"
done
for file in c/pr/clang22/digest.opt.yaml ocaml/pr/oxcaml/main.0.inlining.org; do
    sed 's/$/\r/' "$data/$file" >"crlf/${file##*/}"
    prints "$(inlay show --json "$data/$file")" inlay show --json "crlf/${file##*/}"
done
touch empty/a.opt.yaml
refuses "are empty" inlay check empty empty
