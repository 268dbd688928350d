(* A route visits its stops in order. *)

let length (stops : Point.t array) =
  let rec walk i so_far =
    if i = Array.length stops then so_far
    else
      try walk (i + 1) (so_far +. Geo.distance stops.(i - 1) stops.(i))
      with Exit -> so_far (* the van turns back at a stop that is out of range *)
  in
  walk 1 0.

let reverse stops first last =
  for k = 0 to (last - first - 1) / 2 do
    let stop = stops.(first + k) in
    stops.(first + k) <- stops.(last - k);
    stops.(last - k) <- stop
  done
