(* Places on a map, in kilometres from the depot. *)

type t = { x : float; y : float }

let max_range = 500.

let check p =
  if Float.abs p.x > max_range || Float.abs p.y > max_range then raise Exit

let offset a b = { x = b.x -. a.x; y = b.y -. a.y }
