(* Every way out of a region closes it: switch arms, guards, shared handlers and exceptions. *)
(* with: data/measure.ml *)
open Measure
type shape = A | B | C | D of int | E of int * int | F of string
let[@inline never] pair n = exclave_ stack_ (n, n + 1)
let[@inline never] sum (local_ p) = fst p + snd p
let[@inline never] other n = n * 2

let arms shape =
  let p = pair 3 in
  keep p;
  match shape with
  | A -> 1
  | B -> other 1
  | C | E (0, _) -> sum p [@nontail]
  | D n when n > sum p -> other n
  | D _ | E _ -> fst p
  | F "x" -> snd p
  | F _ -> raise Exit

let with_exception n =
  let p = pair n in
  match if n > 1 then raise Not_found else pair (sum p) with
  | q when fst q > 2 -> other (sum q)
  | q -> sum q + sum p
  | exception Not_found -> scribble (); other (sum p)

let handler_keeps_outer n =
  let outer = pair n in
  let inner =
    try let p = pair 100 in keep p; if n > 0 then failwith "out"; pair 1
    with Failure _ -> scribble (); pair 2 in
  scribble ();
  sum outer + sum inner

let loops n =
  let top = local_top () and moved = ref 0 and i = ref 0 in
  while (let p = pair !i in keep p; fst p < n) do
    let q = pair !i in
    keep q;
    if !i mod 2 = 0 then incr i else exclave_ incr i
  done;
  for j = n downto 1 do keep (pair j) done;
  if local_top () <> top then incr moved;
  !moved

let in_module n =
  let p = pair n in
  let module M = struct let total = let q = pair (sum p) in sum q + 0 let _ = pair 0;; pair 1 end in
  scribble ();
  M.total + sum p

let () =
  balanced "module" (fun () -> in_module 1);
  List.iter (fun s -> balanced "arm" (fun () -> try arms s with Exit -> -1))
    [ A; B; C; D 9; D 1; E (0, 0); F "x"; F "y" ];
  List.iter (fun n -> balanced "exception" (fun () -> with_exception n)) [ 0; 1; 2 ];
  List.iter (fun n -> balanced "handler" (fun () -> handler_keeps_outer n)) [ 0; 1 ];
  balanced "loops" (fun () -> loops 5)
(* expect: module 10 *)
(* expect: arm 1 *)
(* expect: arm 2 *)
(* expect: arm 7 *)
(* expect: arm 18 *)
(* expect: arm 3 *)
(* expect: arm 7 *)
(* expect: arm 4 *)
(* expect: arm -1 *)
(* expect: exception 4 *)
(* expect: exception 14 *)
(* expect: exception 10 *)
(* expect: handler 4 *)
(* expect: handler 8 *)
(* expect: loops 0 *)
