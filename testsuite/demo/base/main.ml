(* Plans a day's deliveries. *)

let stop i = { Point.x = float (i * 37 mod 211); y = float (i * 91 mod 173) }

let () =
  let stops = Array.init 2_000 stop in
  let before = Route.length stops in
  let after = Planner.improve stops ~attempts:40_000 in
  Printf.printf "The route shrank from %.0f km to %.0f km.\n" before after
