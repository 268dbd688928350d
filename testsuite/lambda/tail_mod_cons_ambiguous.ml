type tree = Leaf | Node of tree * tree
let[@tail_mod_cons] rec copy = function
  | Leaf -> Leaf
  | Node (l, r) -> Node (copy l, copy r) (* error here *)
(* error: Mark one of them with [@tailcall] *)
