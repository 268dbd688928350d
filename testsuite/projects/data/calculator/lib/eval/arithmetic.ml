external gcd : int -> int -> int = "calculator_gcd"

let add a b = a + b
