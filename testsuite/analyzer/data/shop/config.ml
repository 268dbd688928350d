let debug = false
let tax_rate = 0.2
let rounding = fun price -> Float.round (price *. 100.) /. 100.
