(* The closures between the arguments of a call have modes of their own. *)
(* with: data/measure.ml *)
open Measure
let[@inline never] pair n = exclave_ stack_ (n, n + 1)
let[@inline never] sum (local_ p) = fst p + snd p
let[@inline never] three (local_ p) b c = sum p + b + c
let[@inline never] staged (local_ p) = let k = sum p in exclave_ stack_ (fun b c -> k + sum p + b + c)
let[@inline never] staged_result n = exclave_ let p = pair n in stack_ (fun b -> exclave_ pair (sum p + b))
let labelled ~(local_ p) ~b ~c = sum p + (10 * b) + (100 * c)

let[@inline never] whole (f : local_ int * int -> int -> int -> int) = f (pair 1) 2 3 [@nontail]
let[@inline never] in_tail (f : local_ int * int -> int -> int -> int) (local_ p) = f p 2 3
let[@inline never] in_steps (f : local_ int * int -> int -> int -> int) =
  let g = f (pair 1) in
  scribble ();
  let h = g 2 in
  Gc.full_major ();
  scribble ();
  h 3 + h 4
let[@inline] known_in_tail (local_ p) = staged p 2 3

type _ kind = Plain : (int -> int -> int) kind | Local : (local_ int * int -> int -> int) kind
let[@inline] apply (type a) (kind : a kind) (f : a) =
  match kind with Plain -> f 1 2 | Local -> f (pair 1) 2 [@nontail]

let add a b = a + b
let later = ref succ
let[@inline never] global_after_local () =
  let[@inline] choose (local_ f) = f in
  later := choose add 1;
  keep (pair 0) [@nontail]

let outside = (5, 5)
let () =
  List.iter (fun f ->
      balanced "whole" (fun () -> whole f);
      balanced "tail" (fun () -> in_tail f outside);
      balanced "steps" (fun () -> in_steps f)) [ three; staged ];
  balanced "known" (fun () -> known_in_tail outside);
  balanced "known steps" (fun () -> let g = three (pair 1) in scribble (); g 1 1 + 0);
  balanced "over" (fun () -> let p = staged_result 1 2 in scribble (); sum p + 0);
  balanced "omitted" (fun () -> let g = labelled ~c:3 ~p:(pair 1) in scribble (); g ~b:2 + 0);
  balanced "global last" (fun () -> global_after_local (); scribble (); !later 2);
  balanced "dead case" (fun () -> apply Plain ( + ) + apply Local (fun p n -> sum p + n))
(* expect: whole 8 *)
(* expect: tail 15 *)
(* expect: steps 17 *)
(* expect: whole 11 *)
(* expect: tail 25 *)
(* expect: steps 23 *)
(* expect: known 25 *)
(* expect: known steps 5 *)
(* expect: over 11 *)
(* expect: omitted 323 *)
(* expect: global last 3 *)
(* expect: dead case 8 *)
