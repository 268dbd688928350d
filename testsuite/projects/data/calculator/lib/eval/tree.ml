let rec value : Syntax.Ast.t -> int = function
  | Number n -> n
  | Add (a, b) -> Arithmetic.add (value a) (value b)
  | Gcd (a, b) -> Arithmetic.gcd (value a) (value b)
