(* Reads and allocations that look pure stay on their side of a region's end. *)
(* with: data/measure.ml *)
open Measure
let[@inline never] pair n = exclave_ stack_ (n, n + 1)
let[@inline never] sum (local_ p) = fst p + snd p

let[@inline never] read_before_exclave n =
  let p = pair n in
  let first = fst p in
  let second = snd p in
  exclave_ (scribble (); stack_ (second, first))

let[@inline never] alias_before_exclave (local_ outer) n =
  let p = pair n in
  let chosen = if sum p > 0 then outer else outer in
  let size = sum p in
  exclave_ (scribble (); stack_ (sum chosen, size))

let[@inline never] allocation_before_loop n =
  let p = stack_ (n, n) in
  let total = ref 0 in
  for i = 1 to 3 do keep (pair i); total := !total + sum p done;
  !total

let defaults ?(x = let p = pair 20 in sum p) ?(y = sum (pair x)) n = exclave_ stack_ (x + n, y)
let local_option ?(local_ p = (0, 0)) () = sum p

let () =
  balanced "read" (fun () -> let p = read_before_exclave 4 in (10 * fst p) + snd p);
  balanced "alias" (fun () -> let p = alias_before_exclave (pair 1) 5 in (100 * fst p) + snd p);
  balanced "loop" (fun () -> allocation_before_loop 2);
  balanced "defaults" (fun () -> let p = defaults 1 in scribble (); sum p + 0);
  balanced "given" (fun () -> let p = defaults ~x:1 1 in scribble (); sum p + 0);
  balanced "option" (fun () -> local_option ~p:(pair 7) () + local_option ())
(* expect: read 54 *)
(* expect: alias 311 *)
(* expect: loop 12 *)
(* expect: defaults 125 *)
(* expect: given 5 *)
(* expect: option 15 *)
