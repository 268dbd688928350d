let blur (grid : Grid.t) y =
  let total = ref 0. in
  for x = 0 to grid.width - 1 do
    total := !total +. Grid.get grid (x - 1) y +. Grid.get grid (x + 1) y
  done;
  !total

let twice f x = f (f x)

let () =
  let grid = Grid.make (Sys.opaque_identity 300) in
  let total = ref 0. in
  for y = 0 to grid.width - 1 do
    total := !total +. blur grid y +. Grid.sum_row grid y 0 0.
  done;
  print_int (twice succ (truncate !total / Grid.area grid))
