let double x = x + x

let[@inline never] norm x y = sqrt ((x *. x) +. (y *. y))

let[@inline never] split n = (n / 10, n mod 10)

let scaled ?(by = 2) x = by * x

let rec count_if test total = function
  | [] -> total
  | x :: rest -> count_if test (if test x then total + 1 else total) rest

let greeting = "hello"
let counter = ref 0
