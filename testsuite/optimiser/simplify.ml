(* What Simplify removes from a function. *)
let blend mode x =
  if mode = 0 then x + 1
  else if mode = 1 then (x * x * x * 7 / 3) + (x * x * 5 / 11) + (x mod 13) + (x / 17) + (x * 19 / 23)
  else (x * x * x * x * 3 / 7) + (x * x * x * 9 / 5) + (x mod 29) + (x / 31) + (x * 37 / 41) + (x mod 43)

let speculated x = blend 0 x
(* decision: caller=speculated pass=simplify outcome=inlined reason=beneficial earned_by=mode *)
(* no ir speculated: call|mul *)

let not_worth_it mode x = blend mode x
(* decision: caller=not_worth_it outcome=not_inlined reason=not_beneficial *)
(* ir not_worth_it: call Simplify.blend *)

let mix x = (x * x * x * 7 / 3) + (x * x * 5 / 11) + (x mod 13) + (x / 17) + (x * 19 / 23) + (x / 5) + (x / 6) + (x / 7) + (x / 9)

let outside_loop x = mix x + 1
(* decision: caller=outside_loop function=mix outcome=not_inlined reason=not_beneficial *)

let inside_loop n =
  let total = ref 0 in
  for i = 1 to n do
    for j = 1 to n do
      total := !total + mix (i + j)
    done
  done;
  !total
(* decision: caller=inside_loop function=mix outcome=inlined reason=beneficial *)
(* no ir inside_loop: call|block|cell *)

let only_use n =
  let[@local never] once x = (blend [@inlined]) n x + (mix [@inlined]) x in
  once n + 1
(* decision: caller=only_use function=once outcome=inlined reason=sole_caller *)
(* no ir only_use: call|closure *)

let joined flag x = fst (if flag then (x, 1) else (x + 1, 2))
(* decision: kind=alloc caller=joined outcome=removed *)
(* no ir joined: block|field *)

type colour = Red | Green | Blue

let refined colour x =
  match colour with
  | Red -> ( match colour with Red -> x | Green -> x * 1001 | Blue -> x * 1002)
  | Green | Blue -> 0
(* no ir refined: 100[12] *)

type suit = Clubs | Diamonds | Hearts | Spades | Joker

let rank x = function Clubs -> x * 1001 | Diamonds -> x * 1002 | Hearts -> x * 1003 | Spades -> x * 1004 | Joker -> x * 1005
let black suit x = match suit with Clubs | Spades -> (rank [@inlined]) x suit | Diamonds -> 1 | Hearts -> 2 | Joker -> 3
(* no ir black: 100[235] *)
let red suit x = match suit with Diamonds | Hearts -> (rank [@inlined]) x suit | _ -> 0
(* no ir red: 100[145] *)
let not_clubs suit x = if suit = Clubs then 0 else (rank [@inlined]) x suit
(* no ir not_clubs: 1001 *)
let ordered x = if x > 10 then if x > 5 then 1 else 1001 else 0
(* no ir ordered: 1001 *)

let named mode x = if mode = "slow" then x * 1001 else if mode = "fast" then x else x * 1002
let fast x = (named [@inlined]) "fast" x
(* no ir fast -Oclassic: 100[12]|caml_ *)

let smaller_int64 (a : int64) b = min a b
(* no ir smaller_int64: caml_ *)

let positive x = if x > 0 then Some x else None
let match_in_match x = match positive x with Some y -> y + 1 | None -> 0
(* decision: kind=alloc caller=match_in_match outcome=removed *)
(* no ir match_in_match: block|is_int|field *)

let common x y = (x * y) + (x * y)
(* ir common: add %1 %1 *)

let rec dead_parameter unused n = if n = 0 then 0 else 1 + dead_parameter (unused + 1) (n - 1)
(* ir dead_parameter: ^function Simplify.dead_parameter\(n\) *)

let dead_slot a b =
  let debug = Sys.word_size < 0 in
  let first x _ = x in
  Sys.opaque_identity (fun () -> if debug then b else first a b)
(* ir dead_slot: = closure [^ ]+ a$ *)

let larger a b = if compare a b > 0 then a else b
let larger_int (a : int) b = larger a b
(* decision: caller=larger_int function=larger outcome=inlined *)
(* ir larger: caml_compare *)
(* no ir larger_int: caml_compare *)

module Make (Key : sig val weight : int -> int end) = struct
  let rec total = function [] -> 0 | x :: rest -> Key.weight x + total rest
end

module Doubled = Make (struct let weight x = 2 * x end)
(* decision: function=Make outcome=inlined reason=functor *)
(* no ir Doubled.total: apply *)

let add_to cell x = cell := !cell + x

let local_ref n =
  let total = ref 0 in
  for i = 1 to n do
    add_to total i
  done;
  !total
(* decision: kind=alloc caller=local_ref outcome=removed *)
(* no ir local_ref: block|field *)

type cursor = { mutable row : int; mutable column : int }

let local_record n =
  let cursor = { row = 0; column = 0 } in
  for i = 1 to n do
    if i mod 3 = 0 then cursor.row <- cursor.row + 1 else cursor.column <- cursor.column + i
  done;
  (cursor.row * 100) + cursor.column
(* decision: kind=alloc caller=local_record outcome=removed *)
(* no ir local_record: block|field *)

let opaque x = fst (Sys.opaque_identity (x, 2)) + Sys.opaque_identity 3
(* decision: kind=alloc caller=opaque outcome=heap *)
(* ir opaque: opaque 3 *)

let () =
  List.iter (Printf.printf "%d ")
    [ speculated 1; not_worth_it 0 2; outside_loop 1; inside_loop 1; only_use 0; joined false 4;
      refined Red 6; match_in_match 6; common 2 2; dead_parameter 0 9; dead_slot 10 0 ();
      larger_int 11 3; Doubled.total [ 1; 5 ]; local_ref 4; local_record 4; opaque 1;
      black Spades 1; black Clubs 1; red Hearts 1; not_clubs Joker 1; ordered 11; fast 5;
      Int64.to_int (smaller_int64 3L (-2L)) ];
  print_endline "."
(* expect: 2 3 4 22 2 5 6 7 8 9 10 11 12 10 107 4 1004 1001 1003 1005 1 5 -2 . *)
