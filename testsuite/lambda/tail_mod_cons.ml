(* Each of these would overflow the stack without the transformation. *)
(* no stress: it allocates millions of blocks *)
let[@tail_mod_cons] rec map f = function [] -> [] | x :: rest -> let y = f x in y :: map f rest

let[@tail_mod_cons] rec filter p = function
  | [] -> []
  | x :: rest -> if p x then x :: filter p rest else filter p rest

let[@tail_mod_cons] rec twice = function [] -> [] | x :: rest -> x :: x :: twice rest

let[@tail_mod_cons] rec keep = function [] -> [] | x :: rest -> x :: skip rest
and[@tail_mod_cons] skip = function [] -> [] | _ :: rest -> keep rest

let[@tail_mod_cons] rec zip = function x :: a, y :: b -> (x + y) :: zip (a, b) | _ -> []

type tree = Leaf | Node of tree * int * tree
let[@tail_mod_cons] rec spine n =
  if n = 0 then Leaf else Node ((spine [@tailcall]) (n - 1), n, spine 0)
let rec depth n = function Leaf -> n | Node (left, _, _) -> depth (n + 1) left

let () =
  let n = 1_000_000 in
  let l = List.init n Fun.id in
  let sum = List.fold_left ( + ) 0 in
  Printf.printf "%d %d %d %d %d %d\n" (sum (map succ l)) (sum (filter (fun x -> x land 1 = 1) l))
    (List.length (twice l)) (sum (keep l)) (sum (zip (l, l))) (depth 0 (spine n))
(* expect: 500000500000 250000000000 2000000 249999500000 999999000000 1000000 *)
