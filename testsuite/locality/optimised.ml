(* Regions under the optimiser: loops found while speculating, forced inlining of recursive
   arguments, handlers with extra arguments, and references held by other blocks. *)
(* with: data/measure.ml *)
open Measure
let[@inline never] pair n = exclave_ stack_ (n, n + 1)
let[@inline never] sum (local_ p) = fst p + snd p

let count_with step limit =
  let rec loop i total =
    if i >= limit then total else let p = pair i in loop (step i) (total + sum p) in
  loop 0 0 [@nontail]
let speculated n = count_with succ n + count_with (fun i -> i + 2) n

let[@inline] hinted (local_ f : int -> int) n = let p = pair n in (f [@inlined hint]) (fst p) + sum p
let rec descend n = if n = 0 then 0 else hinted descend (n - 1)

let[@inline] may_raise n = let p = pair n in if sum p > 5 then raise Exit else fst p
let extra_arguments n =
  let total = stack_ (ref 0) and steps = stack_ (ref 0) in
  let mine = pair n in
  (try for i = 0 to n do incr steps; total := !total + may_raise i done with Exit -> scribble ());
  (100 * !steps) + (10 * !total) + fst mine

let[@inline] nested_region n = let p = pair n in if n > 0 then sum p + 1 else sum p - 1
let after_inlining n = let mine = pair n in let a = nested_region n in scribble (); a + nested_region 0 + sum mine

type holder = { cell : int ref; other : int }
let held n =
  let cell = stack_ (ref n) in
  let dead = stack_ (cell, 0) and live = stack_ { cell; other = 1 } in
  ignore dead;
  live.cell := !cell + live.other;
  if n > 0 then keep live;
  incr cell;
  !(live.cell)

(* A heap allocation moves to the stack in a function that has a region already. *)
let[@inline] boxed n = (n, n + 1)
let[@inline never] differ (p : int * int) = if Sys.opaque_identity true then p == (0, 0) else false
let[@inline never] beside_region n =
  let mine = pair n in
  let unequal = differ (boxed n) in
  scribble ();
  if unequal then 0 else sum mine + 1
(* decision: kind=alloc caller=beside_region outcome=stack *)

let () =
  balanced "beside" (fun () -> beside_region 3);
  balanced "speculated" (fun () -> speculated 4);
  balanced "hinted" (fun () -> descend 5);
  balanced "extra" (fun () -> extra_arguments 7);
  balanced "context" (fun () -> after_inlining 2);
  balanced "held" (fun () -> held 0 + held 10)
(* expect: beside 8 *)
(* expect: speculated 22 *)
(* expect: hinted 25 *)
(* expect: extra 437 *)
(* expect: context 11 *)
(* expect: held 14 *)
