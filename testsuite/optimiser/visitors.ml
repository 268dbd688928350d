(* The members of a visitor call one another through it. Inlining them would unroll the walk. *)
type term = Leaf | Pair of term * term | Triple of term * term * term
type visitor = { term : visitor -> term -> int; leaf : unit -> int;
                 a : int; b : int; c : int; d : int; e : int; f : int; g : int; h : int; i : int }

let term v = function
  | Leaf -> v.leaf ()
  | Pair (x, y) -> v.term v x + v.term v y
  | Triple (x, y, z) -> v.term v x + v.term v y + v.term v z

let counter = { term; leaf = (fun () -> 1); a = 0; b = 0; c = 0; d = 0; e = 0; f = 0; g = 0; h = 0; i = 0 }
let count t = counter.term counter t
(* decision: caller=count function=term outcome=not_inlined reason=not_beneficial benefit=0 *)
(* no decision: caller=count function=term outcome=inlined *)

let () = print_int (count (Triple (Leaf, Pair (Leaf, Leaf), Leaf)))
(* expect: 4 *)
