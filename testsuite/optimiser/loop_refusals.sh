# A refusal points at the use that prevented the loop, and a loop lists its invariants.
cat >main.ml <<'ML'
let rec length = function [] -> 0 | _ :: rest -> 1 + length rest
let rec retry n = try if n > 0 then retry (n - 1) else failwith "" with Exit -> 0
let rec register table n = Hashtbl.add table n (Obj.repr register)
let rec stream n = Seq.Cons (n, fun () -> stream (n + 1))
let rec up n = if n = 0 then 0 else 1 + down (n - 1)
and down n = if n = 0 then 0 else 2 + up (n - 1)
let rec find test limit i = if i > limit || test i then i else find test limit (i + 1)
let rec map f = function [] -> [] | x :: rest -> let y = f x in y :: map f rest
let rec size total = function `Leaf -> total | `Node (l, r) -> size (size (total + 1) l) r
let rec relabel f (`Rose (x, children)) = `Rose (f x, List.map (relabel f) children)
let rec deepen by (`Rose (x, children)) = `Rose (x + by, List.map (deepen 1) children)
let rec forest f trees = List.map (tree f) trees and tree f (`Rose (x, rest)) = `Rose (f x, forest f rest)
let rec framed n = if n = 0 then 0 else framed (n - 1) [@nontail]
let rec optional ?(depth = 0) () (`Rose children) = `Rose (List.map (optional ~depth ()) children)
let rec print out (`Rose children) = Format.fprintf out "(%a)" (Format.pp_print_list print) children
let rec items () = Sys.opaque_identity (fun n -> item n) and item n = if n > 0 then items () (n - 1)
ML

loop() {
    jq -c --arg name "Main.$1" 'select(.type == "loop" and .function == $name)
        | [.outcome, .reason, .blocker, .invariant, .still_recursive]' main.inlay.jsonl | tail -1
}

for level in -Oclassic -O3; do
    inlayc "$level" -inlining-report -c main.ml
    prints '["not_loopified","non_tail_call",[1,53,1,64],null,true]' loop length
    prints '["not_loopified","call_under_handler",[2,36,2,49],null,true]' loop retry
    prints '["not_loopified","escapes",[3,57,3,65],null,true]' loop register
    prints '["not_loopified","captured",[4,42,4,48],null,true]' loop stream
    prints '["not_loopified","mutual_recursion",[5,40,5,52],null,true]' loop up
    prints '["loopified","tail_recursive",null,["test","limit"],null]' loop find
    prints '["not_loopified","non_tail_call",[8,69,8,79],["f"],true]' loop map
    prints '["loopified","partly_tail_recursive",[9,68,9,88],null,true]' loop size
    prints '["not_loopified","escapes",[10,63,10,74],null,true]' loop relabel
    prints '["not_loopified","escapes",[11,57,11,85],null,true]' loop deepen
    prints '["not_loopified","mutual_recursion",[12,34,12,42],null,true]' loop forest
    prints '["not_loopified","non_tail_call",[13,40,13,54],null,true]' loop framed
    prints '["not_loopified","escapes",[14,68,14,88],null,true]' loop optional
    prints '["not_loopified","escapes",[15,85,15,90],null,true]' loop print
    prints '["not_loopified","mutual_recursion",[16,49,16,53],null,true]' loop items
done

inlayc -O3 -no-loopify -inlining-report -c main.ml
prints '["not_loopified","disabled",null,["test","limit"],true]' loop find

# Sixty entries would each need a copy of the whole ring, so they share the first one.
ring() {
    echo 'let rec f0 n = if n = 0 then 0 else f1 (n - 1)'
    for i in {1..59}; do echo "and$1 f$i n = if n = 0 then $i else f$(((i + 1) % 60)) (n - 1)"; done
}
ring '' >main.ml
inlayc -Oclassic -inlining-report -c main.ml
prints '["loopified","mutually_tail_recursive",null,null,null]' loop f0
prints '["loopified","mutually_tail_recursive",null,null,null]' loop f30
inlayc -Oclassic -dflambda -c main.ml 2>ir
prints 1 grep -c '^loop' ir
inlayc -Oclassic -inlining-report -inline-max-nest-size 100 -c main.ml
prints '["not_loopified","nest_too_large",[1,36,1,46],null,true]' loop f0
ring '[@loop]' >main.ml
inlayc -Oclassic -inlining-report -c main.ml
prints '["loopified","mutually_tail_recursive",null,null,null]' loop f0
