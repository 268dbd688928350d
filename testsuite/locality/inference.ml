(* With no annotation, what does not escape is not on the heap, and what does is intact. *)
(* with: data/measure.ml *)
open Measure
type point = { x : float; y : float }
type tree = Leaf | Node of { left : tree; value : int; right : tree }
let n = Sys.opaque_identity 3
let kept = ref []
let words name f = Printf.printf "%s %d\n" name (heap_words f)
let () =
  words "data" (fun () -> keep (n, Some n, [ n; n ], `Tag n, [| n |], ref n) [@nontail]);
  words "records" (fun () -> keep ({ x = float n; y = 1. }, Node { left = Leaf; value = n; right = Leaf }) [@nontail]);
  words "numbers" (fun () -> keep (float n +. 1., Int64.of_int n, Int32.of_int n) [@nontail]);
  words "closures" (fun () ->
      let k = n + 1 in
      let rec even i = i = k || odd (i + 1) and odd i = i <> k && even (i + 1) in
      keep (even, fun () -> k) [@nontail]);
  words "local function" (fun () ->
      let[@inline never] rec length = function [] -> 0 | _ :: rest -> 1 + length rest in
      if length [ n; n; n ] = 0 then exit 1);
  words "escapes" (fun () -> let p = (n, n) in keep (p, p); kept := [ p ])

(* A cast hides what a function does with its argument, and what a block holds. *)
type cell = { mutable contents_of : int list }
let[@inline never] through_casts () =
  let store = Obj.repr (fun p -> kept := [ p ]) in
  let call f = f (n, n + 1); () in
  call (Obj.obj store);
  let list = (Obj.magic (Some [ n; n ]) : cell).contents_of in
  scribble ();
  list
let () =
  let list = through_casts () in
  scribble ();
  Printf.printf "%d %d\n" (snd (List.hd !kept)) (List.fold_left ( + ) 0 list)
(* expect: data 0 *)
(* expect: records 0 *)
(* expect: numbers 0 *)
(* expect: closures 0 *)
(* expect: local function 0 *)
(* expect: escapes 6 *)
(* expect: 4 6 *)
