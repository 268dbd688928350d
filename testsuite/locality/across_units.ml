(* Modes come from an interface, and pass through functors and coerced externals. *)
(* with: data/measure.ml data/spans.mli data/spans.ml *)
open Measure
module Twice (M : sig val make : int -> int -> local_ Spans.span end) = struct
  let make n = let s = M.make n n in M.make s.lo (2 * s.hi)
end
module T = Twice (Spans)
let names = ref []
let run () =
  let span = Spans.same (Spans.first (T.make 3, 0)) in
  let total = Spans.cell 0 in
  scribble ();
  Spans.iter (fun i -> total := !total + i) span;
  names := span.name :: !names;
  !total + Spans.width span
let () = balanced "total" run; print_endline (List.hd !names)
(* expect: total 21 *)
(* expect: 3 *)
(* signature: module T : sig val make : int -> local_ Spans.span end *)
let () = print_int (heap_words (fun () -> keep (Spans.cell 1) [@nontail]))
(* expect: 0 *)
