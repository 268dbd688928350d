type t = A | B of int | C of t * bool
let missing = function A -> 0 | B _ -> 1 | C (_, true) -> 2 (* warning 8 here *)
(* message: C (_, false) *)
let numbers = function 0 -> 0 | 1 -> 1 (* warning 8 here *)
let guarded = function x when x > 0 -> 0 (* warning 8 here *)
(* message: All clauses in this pattern-matching are guarded. *)
let lists = function [] -> 0 | [ _ ] -> 1 (* warning 8 here *)
(* message: _::_::_ *)
let Some bound = Some 1 (* warning 8 here *)

let unused = function
  | A | B _ -> 0
  | B 1 -> 1 (* warning 11 here *)
  | C _ -> 2

let alternative = function
  | A -> 0
  | A | B _ -> 1 (* warning 12 here *)
  | C _ -> 2

let inner = function
  | C (A, _) -> 0
  | C ((A | B _), true) -> 1 (* warning 12 here *)
  | B (1 | 2 | 1) -> 2 (* warning 12 here *)
  | _ -> 3

(* These are complete. *)
let characters = function '\000' .. 'm' -> 0 | 'n' .. '\255' -> 1
let pairs = function true, _ | _, true -> 0 | false, false -> 1
let tags = function `A -> 0 | `B _ -> 1
type _ kind = Int : int kind | Text : string kind
let one : int kind -> int = function Int -> 0
let both : type a. a kind * a kind -> int = function Int, Int -> 0 | Text, Text -> 1
type empty = |
let refuted : empty option -> int = function None -> 0 | Some _ -> .
