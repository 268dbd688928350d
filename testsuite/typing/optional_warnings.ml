(* flags: -w +4+37+38+41+42+67+69 *)
type light = Red | Amber | Green
type paint = Red | Blue
type point = { x : int; y : int }
type vector = { x : int; y : int }
type line = { x : int; length : int }

let fragile = function Amber -> 0 | _ -> 1 (* warning 4 here *)
let nested = function Some Amber -> 0 | Some _ | None -> 1 (* warning 4 here *)
let listed = function Amber -> 0 | Green -> 1 | Red -> 2 (* warning 42 here *)
let predefined = function Some true -> 0 | _ -> 1
let ambiguous = Red (* warning 41 here *)
let latest : paint = Red
let either = { x = 1; y = 2 } (* warning 41 here *)
let by_company = { x = 1; length = 2 }
let directed (p : point) = p.y (* warning 42 here *)

(* None of these is unused. *)
module Hidden : sig end = struct
  type original = One | Two
  type again = original = One | Two
  exception Empty = Queue.Empty
  type 'a opened = ..
  type 'a opened += private Never
  let _ = (One : again), function Empty -> 0 | _ -> 1
  let _ = function Never -> 0 | _ -> 1
end

module Constant : functor (Ignored : sig end) -> sig end = functor (_ : sig end) -> struct end

class quiet = (object val unit = let unused = 1 in () method unit = unit end [@warning "-26"])

let[@tail_mod_cons] rec copy rest = function
  | [] -> (rest [@tailcall false]) ()
  | first :: others -> first :: copy rest others
