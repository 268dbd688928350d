(* Matches choose the first case that fits, whichever strategy compiles them. *)
let show l = print_endline (String.concat " " (List.map string_of_int l))

let strings = function
  | "" -> 0 | "a" -> 1 | "b" | "ab" -> 2 | "ac" -> 3 | "bc" -> 4 | "a\000" -> 5 | "\255\001" -> 6
  | "abcdefghij" -> 7 | "abcdefghik" -> 8 | _ -> 9
let () =
  show (List.map strings
    [ ""; "a"; "b"; "c"; "ab"; "ac"; "bc"; "bb"; "a\000"; "\255\001"; "abcdefghij"; "abcdefghik"; "xbcdefghik" ])
(* expect: 0 1 2 9 2 3 4 9 5 6 7 8 9 *)

(* A guard runs once, for the first alternative that matches. *)
let guards = ref 0
let either p = match p with
  | (x, 0) | (0, x) | (x, _) when (incr guards; x > 5) -> x
  | (1, _) -> -1
  | _ -> -2
let () = show (List.map either [ (7, 0); (0, 9); (1, 0); (0, 0) ]); show [ !guards ]
(* expect: 7 9 -1 -2 *)
(* expect: 4 *)

(* Two names for one exception. *)
exception First of int
exception Second = First
let rebound = function First 0 -> 0 | Second 1 -> 1 | First n when n > 5 -> 2 | Second _ -> 3 | _ -> 4
let () = show (List.map rebound [ Second 0; First 1; Second 9; First 2; Exit ])
(* expect: 0 1 2 3 4 *)

(* A column's type depends on the one before it. *)
type _ kind = Int : int kind | Text : string kind | Real : float kind
let typed (type a) (k : a kind) (v : a option) = match (k, v) with
  | _, None -> 0 | Int, Some 0 -> 1 | Text, Some "a" -> 2 | Real, Some 1.5 -> 3 | _ -> 4
let () = show [ typed Int None; typed Int (Some 0); typed Text (Some "a"); typed Real (Some 1.5); typed Text (Some "b") ]
(* expect: 0 1 2 3 4 *)

(* A mutable field is read when it is matched, not when its variable is used. *)
type cell = { mutable held : int option }
let snapshot c = match c with { held = Some n } -> c.held <- None; n | { held = None } -> 0
let element a = match a with [| x; _ |] -> a.(0) <- 0.; int_of_float x | _ -> -1
let () = show [ snapshot { held = Some 3 }; element [| 4.; 5. |]; element [||] ]
(* expect: 3 4 -1 *)

(* More alternatives than the budget for a decision tree. *)
let bits = function
  | (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1),
    (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1), (0|1),
    (Some x, _ | None, x), (Some y, _ | None, y) -> x + y
  | _ -> -1
let with_last n = bits (0,1,0,1,0,1,0,1,0,1,0,1,0,1,0,1,0,1,0,1,0,1,0,n, (Some 1, 2), (None, 30))
let () = show [ with_last 1; with_last 2 ]
(* expect: 31 -1 *)

let forced = ref 0
let delayed = function (0, _) -> 0 | (_, lazy None) -> 1 | (_, lazy (Some n)) -> n
let () = show (List.map (fun n -> delayed (n, lazy (incr forced; Some 5))) [ 0; 1 ]); show [ !forced ]
(* expect: 0 5 *)
(* expect: 1 *)

let outcome f = match (f (), 1) with
  | (0, n) | exception First n -> n
  | pair -> fst pair
  | exception Exit -> -1
let () = show (List.map outcome [ (fun () -> 0); (fun () -> 8); (fun () -> raise (First 4)); (fun () -> raise Exit) ])
(* expect: 1 8 4 -1 *)

let[@warning "-8"] partial = function `A -> 0 | `B 1 -> 1
let () = try ignore (partial (`B 2)) with Match_failure (_, line, column) -> show [ __LINE__ - line; column ]
(* expect: 1 29 *)
