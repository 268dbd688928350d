(* In a GADT's dead branch, inlining applies a function at a mode and an arity that are not its own. *)
type _ kind =
  | Borrows : (local_ string -> int -> int) kind
  | Builds : (string -> local_ int list) kind
  | Keeps : (string -> int -> int) kind
  | Plain : (string -> int) kind

let[@inline never] call (local_ f : int -> int) = f 1

let[@inline] apply (type a) (kind : a kind) (f : a) =
  match Sys.opaque_identity kind with
  | Borrows -> call (f "ab") + 0
  | Builds -> ( match f "ab" with n :: _ -> n | [] -> 0)
  | Keeps -> List.hd (List.map (f "ab") [ 1 ])
  | Plain -> f "ab"

let borrows (local_ s) n = String.length s + n
let[@inline never] builds s = exclave_ [ String.length s * 2 ]
let keeps s n = String.length s - n

let () =
  Printf.printf "%d %d %d %d\n" (apply Borrows borrows) (apply Builds builds) (apply Keeps keeps)
    (apply Plain String.length)
(* expect: 3 4 1 2 *)
