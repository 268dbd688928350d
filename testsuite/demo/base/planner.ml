(* Shortens a route by trying to reverse short stretches of it. *)

let improve stops ~attempts =
  let best = ref (Route.length stops) in
  for attempt = 1 to attempts do
    let first = 1 + (attempt * 7919 mod (Array.length stops - 20)) in
    let last = first + 1 + (attempt mod 17) in
    Route.reverse stops first last;
    let length = Route.length stops in
    if length < !best then best := length else Route.reverse stops first last
  done;
  !best
