let[@inline never] first (local_ pair : int * int) = fst pair
let[@tail_mod_cons] rec copy = function (* warning 71 here *)
  | [] -> []
  | x :: rest -> first (stack_ (x, x)) :: copy rest
(* message: because it makes local allocations *)
