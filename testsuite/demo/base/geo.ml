(* Distances between places. *)

let distance (a : Point.t) (b : Point.t) =
  Point.check b;
  let d = Point.offset a b in
  Float.abs d.x +. Float.abs d.y
