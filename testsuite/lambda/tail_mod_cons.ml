(* [probe] notes how deep the stack is. Without the transformation that grows with the list. *)
let deepest = ref 0
let[@inline never] probe x =
  deepest := max !deepest (Printexc.raw_backtrace_length (Printexc.get_callstack 1000));
  x

let[@tail_mod_cons] rec map f = function [] -> probe [] | x :: rest -> let y = f x in y :: map f rest

let[@tail_mod_cons] rec filter p = function
  | [] -> probe []
  | x :: rest -> if p x then x :: filter p rest else filter p rest

let[@tail_mod_cons] rec twice = function [] -> probe [] | x :: rest -> x :: x :: twice rest

let[@tail_mod_cons] rec keep = function [] -> probe [] | x :: rest -> x :: skip rest
and[@tail_mod_cons] skip = function [] -> probe [] | _ :: rest -> keep rest

let[@tail_mod_cons] rec zip = function x :: a, y :: b -> (x + y) :: zip (a, b) | _ -> probe []

(* Elsewhere, inference would put the closure and the reference in a region. *)
let[@tail_mod_cons] rec bumped = function
  | [] -> probe []
  | x :: rest ->
    let n = ref x in
    let[@inline never] bump () = incr n in
    bump (); bump ();
    !n :: bumped rest

type tree = Leaf | Node of tree * int * tree
let[@tail_mod_cons] rec spine n =
  if n = 0 then probe Leaf else Node ((spine [@tailcall]) (n - 1), n, spine 0)
let rec depth n = function Leaf -> n | Node (left, _, _) -> depth (n + 1) left

(* The outer function calls the inner one under a constructor, and the inner calls back. *)
let[@tail_mod_cons] rec flatten = function
  | [] -> probe []
  | first :: others ->
    let[@tail_mod_cons] rec append = function [] -> flatten others | x :: rest -> x :: append rest in
    0 :: (append [@tailcall]) first

let rec plain = function [] -> probe [] | x :: rest -> x :: plain rest

let () =
  let l = List.init 200 Fun.id in
  let sum = List.fold_left ( + ) 0 in
  Printf.printf "%d %d %d %d %d %d %d\n" (sum (map succ l)) (sum (filter (fun x -> x land 1 = 1) l))
    (List.length (twice l)) (sum (keep l)) (sum (zip (l, l))) (sum (bumped l)) (depth 0 (spine 200));
  Printf.printf "%d\n" (sum (flatten (List.map (fun x -> [ x; 1 ]) l)));
  let transformed = !deepest in
  ignore (plain l);
  Printf.printf "%b %b\n" (transformed < 20) (!deepest > 200)
(* expect: 20100 10000 400 9900 39800 20300 200 *)
(* expect: 20100 *)
(* expect: true true *)
(* no warnings *)
