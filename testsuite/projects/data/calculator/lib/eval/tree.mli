val value : Syntax.Ast.t -> int
