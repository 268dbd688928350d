(* Optimisation keeps results, the order of effects, tail calls and the identity of blocks. *)
let say text value = print_string text; value
let add a b = a + b
let over x = say "c" (fun y -> say "d" (x + y))

let () =
  print_int (add (say "a" 1) (say "b" 2));
  print_int (over (say "a" 1) (say "b" 2));
  let partial = add (say "p" 1) in
  print_int (partial 1 + partial 2);
  print_newline ()
(* expect: ba3bacd3p5 *)

let rec last_pair pair n = if n = 0 then pair else last_pair (fst pair + 1, snd pair) (n - 1)
let[@inline never] first_or_same pair = if fst pair > 0 then pair else (1, snd pair)

let () =
  let pair = Sys.opaque_identity (1, 2) in
  let n = Sys.opaque_identity 0 in
  let module Ints = Set.Make (Int) in
  let set = Ints.of_list [ 1; 2; 3 ] in
  Printf.printf "%b %b %b %b %b\n" (last_pair pair n == pair) (last_pair pair (n + 1) == pair)
    (first_or_same pair == pair) (Ints.add 2 set == set) (Ints.filter (fun _ -> true) set == set)
(* expect: true false true true true *)

(* Unboxing a result must not cost these their tail calls. *)
let[@inline never] frames () = Printexc.(raw_backtrace_length (get_callstack 1000))
let[@inline never] bounce next x n = if n = 0 then float (frames ()) else next (x +. 1.) (n - 1)
let rec trampoline x n = bounce trampoline x n

let[@inline never] [@loop never] rec left x n = if n = 0 then (x, frames ()) else right (x +. 1.) (n - 1)
and[@inline never] [@loop never] right x n = if n = 0 then (x, 0) else left (x +. 1.) (n - 1)

let rec nested n = if n = 0 then frames () else 0 * n + Sys.opaque_identity (nested (n - 1))

let () = Printf.printf "%b %b %b\n" (trampoline 0. 500 < 10.) (snd (left 0. 500) < 10) (nested 500 > 100)
(* expect: true true true *)

(* A handler sees the updates made before the raise. *)
let interrupted n =
  let total = ref 0. in
  (try
     for i = 1 to n do
       total := !total +. float i;
       if i = 4 then Sys.opaque_identity raise Exit
     done
   with Exit -> total := !total +. 0.5);
  !total

(* Two closures of one function are not the same function. *)
let rec make k other =
  let rec go n = if n = 0 then k else match other with Some f -> f (n - 1) | None -> go (n - 1) in
  if k = 0 then go else make (k - 1) (Some go)

let () = Printf.printf "%.1f %d\n" (interrupted 10) (make 3 None 2)
(* expect: 10.5 2 *)

(* A constant result stays itself, and the block that leaves a loop is the one that it stored. *)
let origin = (0, 0.)
let rec walk n = if n = 0 then origin else let steps, length = walk (n - 1) in (steps + 1, length +. 2.)
let seen = ref origin

let[@inline never] last_seen n =
  let state = ref origin in
  for i = 1 to n do
    for j = 1 to 2 do state := (fst !state + j, float i) done;
    seen := !state
  done;
  !state

let () =
  let n = Sys.opaque_identity 0 in
  let last = last_seen (n + 3) in
  Printf.printf "%b %b %.0f %b\n" (walk n == origin) (Sys.opaque_identity walk n == origin)
    (snd (walk (n + 3))) (last == !seen)
(* expect: true true 6 true *)
