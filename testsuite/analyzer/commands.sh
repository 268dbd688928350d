# Names, filters, the gate, and how output suits its reader.
# shellcheck source=data/shop.bash
source "$HERE/data/shop.bash"
variant base
variant new item.ml "s/let split item =/& $bulk/" cart.ml 's/let rec sum/let[@loop never] rec sum/'

distinct() { inlay "${@:2}" --json | jq -sc "map(.$1) | unique"; }
prints '["Item.weight"]' distinct name functions base --function weight
refuses "did you mean Item.weight?" inlay functions base --function wieght
refuses "ambiguous" inlay show base --function add
prints '["List.fold_left"]' distinct function why base fold_left
prints '["List.fold_left"]' distinct function why base Stdlib.List.fold_left
refuses "not a whole id" inlay why base Cart@12ab
echo 'let ( <* ) a _ = a let f x = x <* 1' >operator.ml
inlayc -c -inlining-report operator.ml
for name in '<*' '( <* )' 'Operator.(<*)'; do
    prints '["Operator.<*"]' distinct function why operator.inlay.jsonl "$name"
done
exits 0 inlay show base
lacks stdout "  static  "
exits 0 inlay show base --all
contains stdout "  static  "
prints '["loop"]' distinct kind show base --outcome loopified
prints '["simplify"]' distinct pass show base --pass simplify
prints '["too_large"]' distinct reason show new --reason too_large
prints '["item.ml"]' distinct file functions base --path 'it*.ml'
prints '["Cart.total.sum"]' distinct 'causes[].cause' diff base new --function sum
refuses "choose from" inlay check base new --outcome inlind
refuses "no source file" inlay check base new --path nowhere.ml

id=$(inlay why --json new item.ml:7 | jq -r .id)
exits 0 inlay why new "$id"
contains stdout "the call to Item.split in Item.weight is not inlined"
contains stdout "The heaviest lines of Item.split"
exits 0 inlay ir base new --function weight --side-by-side
contains stdout Item.split
variant shifted item.ml 's/^/\n\n/'
exits 0 inlay ir base shifted --function Cart.total --stage assembly
contains stdout "The code is the same."

exits 0 inlay check base shifted --max-growth 0
exits 0 inlay check new base
exits 0 inlay check base new --path money.ml --kind loop
exits 1 inlay check base new --fail-on none --max-growth 2%
exits 1 inlay check base new --fail-on lost-loop
lacks stdout Item.split
exits 1 inlay check base new
grep '^lost-' stdout | sed 's/$/\r/' >allowed
exits 0 inlay check shifted new --allow allowed
lacks stdout stale
exits 0 inlay check base shifted --allow allowed
contains stdout "allowed:1: stale"

exits 0 inlay check base --require-inlined Item.split --require-loop sum --require-no-alloc Item.weight
exits 1 inlay check new --require-inlined Item.split
exits 1 inlay check new --require-loop sum
exits 1 inlay check base --require-no-alloc Cart.distinct
echo 'let row n = Array.make n 0 let same a b = a = b' >runtime.ml
inlayc -c -inlining-report runtime.ml
exits 0 inlay check runtime.inlay.jsonl --require-no-alloc same
exits 1 inlay check runtime.inlay.jsonl --require-no-alloc row
contains stdout "may allocate in C"
refuses "no function is named" inlay check base --require-inlined nothing_like_it
refuses "matches nothing" inlay check base --require-loop Item.weight

# A function that nears its limit is reported before it flips.
mkdir roomy tight
for version in roomy:10 tight:19; do
    { printf 'let f a = 0' && for ((i = 0; i < ${version#*:}; i++)); do printf ' + a * a lsr %d' $i; done &&
        printf '\nlet g a = f a + 1\n'; } >"${version%:*}/m.ml"
done
(cd tight && inlayc -c -O3 -inlining-report -inline-threshold 1000 m.ml)
cost=$(inlay why --json tight f | jq .measured)
for version in roomy tight; do (cd $version && inlayc -c -O3 -inlining-report -inline-threshold $((cost + 1)) m.ml); done
prints '[1]' jq -c '[.near_flips[].margin]' <(inlay diff --json roomy tight)

on_terminal() { script -qec "stty cols 60; $*" /dev/null; }
TERM=xterm NO_COLOR='' exits 0 on_terminal inlay diff base new
contains stdout $'\033[31m'
for command in "diff base new" "show new" "functions new" "why new $id" "ir base new -y -f weight"; do
    NO_COLOR=1 exits 0 on_terminal inlay "$command"
    lacks stdout $'\033'
    ! tr -d '\r' <stdout | grep -v '^Next' | grep '.\{61\}' || fail "inlay $command is too wide"
done
exits 0 bash -c 'inlay show --json new | head -n 1'
[[ ! -s stderr ]]
