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
let fold : local_ (int -> int -> int) -> int = fun f -> f 1 2
let fold_with (local_ r) = fold (fun a b -> a + b + !r) [@nontail]
(* signature: val fold : local_ (int -> int -> int) -> int *)
let polymorphic (local_ r) = let local_ pick : 'a. 'a -> 'a -> 'a = fun a b -> if !r then a else b in pick 1 2 + 0
let constant (local_ o) = match o with None as none -> ref none | Some _ -> ref None
let _ = make 1
let coerced = (succ :> local_ int -> int)
module Primitives : sig
  val first : local_ 'a * 'b -> local_ 'a
  val add : local_ int32 -> local_ int32 -> int32
end = struct
  external first : 'a * 'b -> 'a = "%field0"
  external add : int32 -> int32 -> int32 = "%int32_add"
end
