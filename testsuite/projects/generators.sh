# The output of ocamllex, ocamlyacc and menhir compiles, and errors point into their input.
cp "$HERE"/data/calculator/lib/syntax/* .
cat >main.ml <<'END'
let rec show = function
  | Ast.Number n -> string_of_int n
  | Add (a, b) | Gcd (a, b) -> "(" ^ show a ^ " " ^ show b ^ ")"
let parse text = try show (Parser.main Lexer.token (Lexing.from_string text)) with _ -> "error"
let () = print_string (parse "1 + 2 gcd 3 + 4" ^ parse "1 + +")
END
for lexer_flags in -q '-q -ml'; do
    for generator in ocamlyacc menhir; do
        # shellcheck disable=SC2086
        ocamllex $lexer_flags lexer.mll
        "$generator" parser.mly
        inlayc -dcheck ast.ml parser.mli parser.ml lexer.ml main.ml -o main
        prints '((1 (2 3)) 4)error' ./main
    done
done

sed -i 's/int_of_string/float_of_string/' lexer.mll
ocamllex -q lexer.mll
refuses 'File "lexer.mll", line 5, characters 36-60:' inlayc -c lexer.ml
