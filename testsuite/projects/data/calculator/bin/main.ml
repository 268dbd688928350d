let () =
  Lexing.from_string Sys.argv.(1)
  |> Syntax.Parser.main Syntax.Lexer.token
  |> Eval.Tree.value |> print_int
