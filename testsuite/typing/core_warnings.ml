(* flags: -w +9+27+35+39+40+48 *)
type point = { x : int; y : int }
type colour = Red | Green
let labelled ~a ~b = a + b
let optional ?(step = 1) n = n + step
let partial () = ignore (labelled ~a:1) (* warning 5 here *)
let discarded () = let _ = labelled ~a:1 in () (* warning 5 here *)
let omitted = labelled 1 2 (* warning 6 here *)
let missing = function Red -> 0 (* warning 8 here *)
let refutable list = let first :: _ = list in first (* warning 8 here *)
let fields { x } = x (* warning 9 here *)
let statement () = 1 + 1; () (* warning 10 here *)
let unused_case = function _ -> 0 | Green -> 1 (* warning 11 here *)
let unused_handler f = match f () with () -> () | exception _ -> () | exception Exit -> () (* warning 11 here *)
let unused_alternative = function Red | Red -> 0 | Green -> 1 (* warning 12 here *)
let unerasable ?(step = 1) ~n = n + step (* warning 16 here *)
let surplus () = raise Exit 1 (* warning 20 here *)
let unreached () = raise Exit; () (* warning 21 here *)
let useless p = { p with x = 1; y = 2 } (* warning 23 here *)
let unused_let () = let value = 1 in () (* warning 26 here *)
let unused_loop () = let rec loop () = loop () in () (* warning 26 here *)
let unused_parameter value = () (* warning 27 here *)
let unused_sibling () = let a, b = (1, 2) in a (* warning 27 here *)
let wildcard = function Red _ -> 0 | Green -> 1 (* warning 28 here *)
let unused_index () = for i = 1 to 2 do () done (* warning 35 here *)
let rec not_recursive () = () (* warning 39 here *)
module Hidden = struct type t = Inside end
let out_of_scope : Hidden.t = Inside (* warning 40 here *)
let dropped = List.map optional [] (* warning 48 here *)
let fragile f = try f () with Failure "hd" -> () (* warning 52 here *)
let ambiguous = function (Some n, _) | (_, Some n) when n > 0 -> n | _ -> 0 (* warning 57 here *)

let unambiguous = function
  | Some _, Some _ -> 0
  | (Some n, _) | (_, Some n) when n > 0 -> n
  | _ -> 0
let silenced () = let[@warning "-26"] value = 1 in let _named = 2 in ()
type _ tag = Int : int tag | Bool : bool tag
let exhaustive (type a) (a : a tag) (b : a tag) = match (a, b) with Int, Int -> 0 | Bool, Bool -> 1
