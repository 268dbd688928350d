(* Places on a map, in kilometres from the depot. *)

type t = { x : float; y : float }

let max_range = 500.

let check p =
  if Float.is_nan p.x || Float.is_nan p.y then
    Printf.eprintf "warning: the stop (%g, %g) has no position\n%!" p.x p.y;
  if Float.abs p.x > 0.9 *. max_range then
    Printf.eprintf "warning: %g km east is close to the range of %g km\n%!" p.x max_range;
  if Float.abs p.y > 0.9 *. max_range then
    Printf.eprintf "warning: %g km north is close to the range of %g km\n%!" p.y max_range;
  if Float.abs p.x > max_range || Float.abs p.y > max_range then raise Exit

let offset a b = { x = b.x -. a.x; y = b.y -. a.y }
