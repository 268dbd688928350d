(* The operands of `and*` are evaluated from left to right. *)
let ( let* ) = Option.bind
let ( and* ) a b = match (a, b) with Some a, Some b -> Some (a, b) | _ -> None
let note n = print_int n; Some n
let sum = let* a = note 1 and* b = note 2 and* c = note 3 in note (a + b + c)
(* expect: 1236 *)
