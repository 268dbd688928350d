(* Tuples and records of integers are compared field by field, with the runtime's answers. *)
type cell = { row : int; column : int; is_wall : bool }

let[@inline never] is_origin x y = (x + 0, y + 0) = (0, 0)
(* no ir is_origin: caml_equal *)
(* no ir is_origin: block *)

let[@inline never] order (a : cell) b = compare a b
(* no ir order: caml_compare *)

let[@inline never] relations (a : cell) b = [ a = b; a <> b; a < b; a <= b; a > b; a >= b ]
(* no ir relations: c_call *)

let[@inline never] mixed (a : int * string) b = compare a b
(* ir mixed: caml_compare *)

let () =
  let numbers = [ min_int; -1; 0; 1; max_int ] in
  let each f = List.concat_map f numbers in
  let cells =
    each (fun row -> each (fun column -> [ { row; column; is_wall = false }; { row; column; is_wall = true } ]))
  in
  (* The cells are in increasing order, so their positions say how they compare. *)
  let wrong = ref 0 in
  let check i a j b =
    let expected = [ i = j; i <> j; i < j; i <= j; i > j; i >= j ] in
    if order a b <> Int.compare i j || relations a b <> expected then incr wrong;
    if Sys.opaque_identity compare a b <> Int.compare i j then incr wrong
  in
  List.iteri (fun i a -> List.iteri (check i a) cells) cells;
  Printf.printf "%d %b %b %d %d\n" !wrong (is_origin 0 0) (is_origin 0 1) (mixed (1, "b") (1, "a"))
    (Hashtbl.hash (3, -4))
(* expect: 0 true false 1 655879886 *)
