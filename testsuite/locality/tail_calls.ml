(* Regions cost no tail call: not under && and ||, in a local function, a handler or an exclave_.
   Each loop ends by noting whether either stack grew, as it does for `not_tail`. *)
(* with: data/measure.ml *)
(* flags: -g *)
open Measure
let rounds = 1000
let[@inline never] pair n = exclave_ stack_ (n, n + 1)
let[@inline never] first (local_ p : int * int) = fst p
let[@inline never] frames () = Printexc.raw_backtrace_length (Printexc.get_callstack 100)
let start = ref 0
let finished () = frames () < 20 && !start - local_top () < 200

let rec conjunction n = let p = pair n in first p >= 0 && if n = 0 then finished () else disjunction (n - 1)
and disjunction n = let p = pair n in first p < 0 || conjunction n

let rec shared_case n =
  let p = pair n in
  let[@local] next k = shared_case (k - 1) in
  if n = 0 then finished () else if first p land 1 = 0 then next n else next (first p)

let rec handler n =
  let p = pair n in
  match if first p > 0 then raise_notrace Exit with
  | () -> finished ()
  | exception Exit -> other_handler (n - 1)
and other_handler n = try keep (pair n); raise_notrace Exit with Exit -> handler n

let rec ping n = let k = first (pair n) in exclave_ if k = 0 then finished () else pong (k - 1)
and pong n = let k = first (pair n) in exclave_ ping k

let rec piped n = let k = first (pair n) in if k = 0 then finished () else k - 1 |> piped_back
and piped_back n = keep (pair n); piped @@ n

let two_stages n =
  let rec go { contents = k } step = if k = 0 then finished () else go (ref (k - step + n - n)) step in
  go (ref n) 1 && n > 0

let rec not_tail n = n = 0 && finished () || n > 0 && Sys.opaque_identity (not_tail (n - 1) [@nontail])

let () =
  print_endline (string_of_bool (start := local_top (); not_tail rounds));
  start := local_top ();
  let a = conjunction rounds and b = shared_case rounds and c = handler rounds in
  let d = ping rounds and e = piped rounds in
  Printf.printf "%b %b %b %b %b %b\n" a b c d e (two_stages rounds)
(* expect: false *)
(* expect: true true true true true true *)
