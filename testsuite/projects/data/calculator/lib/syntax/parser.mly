%token <int> NUMBER
%token PLUS GCD END
%left PLUS
%left GCD
%start main
%type <Ast.t> main expression
%%
main: expression END { $1 };
expression:
  | NUMBER { Ast.Number $1 }
  | expression PLUS expression { Ast.Add ($1, $3) }
  | expression GCD expression { Ast.Gcd ($1, $3) };
