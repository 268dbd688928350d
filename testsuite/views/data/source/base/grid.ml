type t = { width : int; cells : float array }

let make width = { width; cells = Array.make (width * width) 1.5 }

let get grid x y =
  grid.cells.(y * grid.width + Bounds.clamp 0 (grid.width - 1) x)

let rec sum_row grid y x total =
  if x = grid.width then total
  else sum_row grid y (x + 1) (total +. get grid x y)

let[@inline never] area grid = grid.width * grid.width
