# Each kind of edit is named as the cause of what it flips, and harmless ones flip nothing.
# shellcheck source=data/shop.bash
source "$HERE/data/shop.bash"
variant base

causes() { inlay diff --json "$1" "$2" | jq -r '[.causes[].cause] | sort | join(" ")'; }

# blames CAUSES [FILE SED-SCRIPT]...: both for the edit and for undoing it.
blames() {
    local wanted=$1
    variant new "${@:2}"
    prints "$wanted" causes base new
    prints "${UNDONE:-$wanted}" causes new base
}

harmless() {
    blames "" "$@"
    prints '[[],[]]' jq -c '[.added, .removed]' <(inlay diff --json base new)
}

harmless cart.ml 's/^/(* A comment. *)\n\n/; s/ in\n/\n  in\n/g; s/acc/so_far/g'
harmless item.ml 's/\(let compare[^\n]*\n\)\(let cost[^\n]*\n\)/\2\1/'
harmless item.ml 's/weight/mass/; s/split/parts/g' cart.ml 's/weight/mass/; s/sum/gather/g'
harmless config.ml 's/0\.2/0.25/'
blames "" item.ml 's/let weight.*//' cart.ml 's/^/let weight item =\n  let id, count = Item.split item in\n  id * count\n/; s/Item.weight/weight/'
blames "" main.ml 's/let items = /&let () = List.iter (fun n -> assert (n > 0)) [ 1 ] in /'

blames Config.debug config.ml 's/false/true/'
blames Config.debug config.ml 's/false/Sys.getenv_opt "DEBUG" <> None/'
blames Config.rounding config.ml 's/rounding = \(.*\)\n/rounding = Sys.opaque_identity (\1)/'
blames Money.value money.ml 's/let value/let[@inline never] value/'
blames Cart.total cart.ml 's/Money.value/(Money.value [@inlined never])/'
blames Item.split item.ml "s/let split item =/& $bulk/"
blames Item.compare item.ml "s/let compare a b =/& $bulk/"
blames Money.trace money.ml "s/let trace label m =/& $bulk/"
blames Cart.total.sum cart.ml 's/-> sum \(.*\) rest\n  in/-> Money.add (sum acc rest) (Item.cost item)\n  in/'
blames Cart.total.sum cart.ml 's/let rec sum/let[@loop never] rec sum/'
blames Cart.odd cart.ml 's/&& even (n - 1)/\&\& not (odd (n - 1)) \&\& not (not (even (n - 1)))\&\& n > 0/'
blames "Money.add Money.make Money.t" money.ml 's/scale : float/&; id : int/; s/scale = \(1\.\|a.scale\)/&; id = 0/g' money.mli 's/scale : float/&; id : int/'
blames Money money.mli 's/$/val scramble : int -> int\n/'
blames Money.value money.ml 's/let value m = \([^\n]*\)\n\(.*\)/\2\nlet value m = \1 +. float (scramble (truncate m.scale) land 0)\n/'
blames Item.weight item.ml 's/  id \* count/  ignore (Sys.opaque_identity (split item)); id * count/; s/let id, count = split item in/let pair = split item in let id, count = Sys.opaque_identity pair in/'

# A name that comes to stand for another function.
blames Cart.max cart.ml 's/let heaviest/let[@inline never] max a b : int = if a > b then a else b\n&/'
blames Cart.Items cart.ml 's/Set.Make (Item)/Set.Make ((val Sys.opaque_identity (module Item : Set.OrderedType with type t = Item.t)))/'
blames Cart.heaviest cart.ml 's/List.fold_left (fun best item -> max best (Item.weight item))/List.fold_left (Sys.opaque_identity (fun best item -> max best (Item.weight item)))/'

# A literal is blamed when it matters, and not for lying near an edit that does.
blames Money.trace money.ml 's/if Config.debug/if 1 > 0/'
blames Money.make money.ml 's/let make/let[@inline never] make/' main.ml 's/%.2f/%.3f/' cart.ml 's/(1\. +\./(2. +./'

# Among harmless edits, and renamed too.
UNDONE=Item.split blames Item.parts item.ml "s/let split item =/& $bulk/; s/split/parts/g" \
    config.ml 's/0\.2/0.25/' cart.ml 's/^/\n\n/; s/(1\. +\./(1.5 +./; s/) 0 items/) 1 items/'
blames "Item.split Money.value" item.ml "s/let split item =/& $bulk/" money.ml 's/let value/let[@inline never] value/'

for flag in -Oclassic -O0 -no-loopify -opaque; do
    variant new
    compile new "$flag"
    prints flags causes base new
    prints flags causes new base
done
# The flags of one unit alone, which act in the others.
variant new
(cd new && inlayc -c -O3 -inlining-report -opaque money.mli money.ml && inlayc -c -O3 -inlining-report item.ml cart.ml main.ml)
prints flags causes base new

# Another compiler: the same source and flags on record, and other decisions.
variant new
compile new -inline-small-function-size 0 -inline-classic-function-size 0
for log in base/*.jsonl; do
    other=new/${log##*/}
    jq -c --slurpfile old <(head -n 1 "$log") '.policy = $old[0].policy | .build_id = "0"' <(head -n 1 "$other") >header
    sed -i -e '1 { r header' -e 'd }' "$other"
done
prints compiler causes base new
