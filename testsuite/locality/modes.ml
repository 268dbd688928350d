(* The modes that functions are given, and what may leave a local value. *)
type cell = { mutable held : string; global_ kept : string; size : int; weight : float }
type floats = { a : float; b : float }
let sink = ref ""
let identity (local_ x) = x
(* signature: val identity : local_ 'a -> local_ 'a *)
let plain (a, _) = a
(* signature: val plain : 'a * 'b -> 'a *)
let curried (x @ local) y = ignore x; y
(* signature: val curried : local_ 'a -> 'b -> 'b *)
let make n = exclave_ (n, n)
let implicit n = make (n + 1)
(* signature: val implicit : int -> local_ int * int *)
let global_parts (local_ c) = sink := c.held; sink := c.kept; c.size
(* signature: val global_parts : local_ cell -> int *)
let copied (local_ f) = f.a +. f.b
(* signature: val copied : local_ floats -> float *)
let contents (local_ r) (local_ a) = sink := !r; sink := a.(0)
let by_component (local_ a) b = match (a, b) with x, y -> ignore x; sink := y
let discard (local_ _ : string) = ()
let loosened = List.iter discard
let regional (local_ s) = (fun (local_ _) -> ()) s
let eta (local_ s : int) : int -> local_ int ref = ref
(* signature: val eta : local_ int -> int -> local_ int ref *)
