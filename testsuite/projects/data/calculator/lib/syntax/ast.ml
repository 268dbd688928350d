type t = Number of int | Add of t * t | Gcd of t * t
