(* Self tail calls become jumps in closure conversion. *)
let rec curried total n = if n = 0 then total else curried (total + n) (n - 1)
(* decision -Oclassic: kind=loop function=curried outcome=loopified reason=tail_recursive *)
(* decision: kind=loop function=curried pass=closure_conversion outcome=loopified *)
(* decision -Oclassic: kind=call caller=curried reason=loop_jump *)
(* decision -O0: kind=loop function=curried outcome=not_loopified reason=disabled *)
(* ir curried -Oclassic: ^loop *)
(* no ir curried -Oclassic: call *)
(* ir curried -O0: tail call *)

let rec tupled (total, n) = if n = 0 then total else tupled (total + n, n - 1)
(* decision -Oclassic: kind=loop function=tupled outcome=loopified reason=tail_recursive *)
(* no ir tupled -Oclassic: block *)

let rec defaults ?(total = 0) n = if n = 0 then total else defaults ~total:(total + n) (n - 1)
(* decision -Oclassic: kind=loop function=defaults outcome=loopified reason=tail_recursive *)
(* no ir defaults -Oclassic: block|call *)

let rec swaps a b n = if n = 0 then (a * 10) + b else swaps b a (n - 1)

(* A function with no use of itself left can be inlined. *)
let inlines n = curried 0 n + 1
(* decision -Oclassic: caller=inlines function=curried outcome=inlined reason=classic_small *)
(* ir inlines -Oclassic: ^loop *)

type tree = Leaf | Node of tree * int * tree

let rec partly total = function
  | Leaf -> total
  | Node (left, x, right) -> partly (partly (total + x) left) right
(* decision -Oclassic: kind=loop function=partly outcome=loopified reason=partly_tail_recursive *)
(* ir partly -Oclassic: ^loop *)
(* ir partly -Oclassic: = call Loops.partly *)
(* no ir partly -Oclassic: tail call *)

let stays tree = partly 0 tree + 1
(* decision: caller=stays function=partly outcome=not_inlined reason=recursive *)

(* Invariant parameters stay outside the loop. *)
let rec fold f total = function [] -> total | x :: rest -> fold f (f total x) rest
(* no ir fold -Oclassic: ^loop k[0-9]+\(f *)

let sum list = fold ( + ) 0 list
(* ir sum: ^loop *)
(* ir sum: = add *)
(* no ir sum: call|apply *)

let next_unless_zero next n =
  if n = 0 then 7 else if n > 1000 then next (n / 3 / 5) else if n > 100 then next (n / 7) else next (n - 1)

let rec exposed n = next_unless_zero exposed n
(* decision: kind=loop function=exposed pass=simplify outcome=loopified reason=exposed_tail_call *)
(* no ir exposed: call|apply *)

let[@loop never] rec never n = if n = 0 then 0 else never (n - 1)
(* decision: kind=loop function=never outcome=not_loopified reason=loop_never_attribute *)
(* ir never: tail call *)

let[@loop] rec always n = if n = 0 then 0 else always (n - 1)
(* decision: kind=loop function=always outcome=loopified reason=loop_attribute *)

let local_loop step n =
  let rec go i total = if i >= n then total else go (i + step) (total + i) in
  go 0 0
(* decision -Oclassic: kind=loop function=local_loop.go outcome=loopified *)
(* no ir local_loop: closure|call *)

(* Each iteration's closure keeps that iteration's values. *)
let rec collect found n = if n = 0 then found else collect ((fun () -> n) :: found) (n - 1)

let () =
  let tree = Node (Node (Leaf, 1, Leaf), 2, Node (Leaf, 3, Leaf)) in
  List.iter (Printf.printf "%d ")
    [ curried 0 1_000_000; tupled (0, 10); defaults 10; swaps 1 2 3; inlines 4; stays tree;
      sum (List.map (fun f -> f ()) (collect [] 4)); exposed 5000; never 1_000_000; always 3;
      local_loop 2 7 ];
  print_endline "."
(* expect: 500000500000 55 55 21 11 7 10 7 0 0 12 . *)
