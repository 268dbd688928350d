(* A local partial application stays off the heap, whether or not its function is known. *)
type counter = { mutable count : int }

let[@inline never] sum (local_ pair) = fst pair + snd pair + 0
let[@inline never] call (local_ f : int -> int) n = f n

let[@inline never] by_one (local_ f : int -> int -> int) n =
  let g = f n in
  Gc.minor ();
  g 1 + call g 2

let[@inline never] by_steps (f : local_ int * int -> int -> int -> int -> int) n =
  let g = f (n, n) 1 in
  let h = g 2 in
  h 3 + g 4 5

let[@inline never] through_result (f : int -> local_ (int -> int -> int)) n =
  let g = f n 1 in
  g 2 + 0

(* The closure in the middle is local, but the partial application that it returns is not. *)
let add a b = a + b
let[@inline never] to_global (f : int -> local_ (int -> (int -> int -> int))) n = f n 0 1

let[@inline never] fresh (make : int -> local_ int ref) n = !(make n) + 0
let[@inline never] combine (f : local_ float -> local_ float -> local_ float) n =
  truncate (f (float n) 2.)

(* Its patterns read mutable state, and its calls are still tail calls. *)
let rec spin { count } (local_ pair) n =
  if n = 0 then count + sum pair else spin shared pair (n - 1)
and shared = { count = 1 }

let trial n =
  let pair = (n, 1) in
  by_one (fun a b -> a + b + sum pair) n
  + by_steps (fun p a b c -> sum p + a + b + c) n
  + through_result (fun a -> exclave_ fun b c -> a + b + c) n
  + fresh ref n + combine ( *. ) n + spin shared pair 3

let () =
  let before = Gc.minor_words () in
  let total = ref 0 in
  for n = 1 to 100 do total := !total + trial n done;
  Printf.printf "%d %b\n" !total (Gc.minor_words () -. before < 50.);
  let kept = to_global (fun n -> exclave_ fun k -> if n > k then add else ( - )) 1 in
  ignore (Sys.opaque_identity (trial 1));
  Printf.printf "%d\n" (kept 2)
(* expect: 68250 true *)
(* expect: 3 *)
