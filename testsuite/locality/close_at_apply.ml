(* A tail call closes its function's region and no other, even once inlining has moved it out of
   tail position, and its result belongs to the caller. *)
(* with: data/measure.ml *)
open Measure
let[@inline never] pair n = exclave_ stack_ (n, n + 1)
let[@inline never] sum (local_ p) = fst p + snd p
let[@inline never] clobber n = scribble (); n

let[@inline] inner n = let p = pair n in clobber (sum p)
let[@inline] middle n = let p = pair n in let r = inner (sum p) in clobber (r + sum p)
let[@inline never] outer n = let p = pair n in let r = middle n in scribble (); r + sum p

let[@inline] passes_on n = let scratch = pair n in pair (sum scratch)
let[@inline] passes_twice n = let scratch = passes_on n in passes_on (sum scratch)
let[@inline never] receives n =
  let mine = pair n in
  let theirs = passes_twice n in
  scribble ();
  (100 * sum mine) + sum theirs

let[@inline] through (make : int -> local_ int * int) n = let s = pair n in make (sum s)
let[@inline never] unknown make = let p = through make 1 in scribble (); sum p + 0

let () =
  balanced "nested" (fun () -> outer 1);
  balanced "result" (fun () -> receives 1);
  balanced "unknown" (fun () -> unknown pair)
(* expect: nested 13 *)
(* expect: result 331 *)
(* expect: unknown 7 *)
