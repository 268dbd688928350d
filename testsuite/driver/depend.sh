# -depend prints what ocamldep does.
mkdir lib
echo 'type t = int' >lib/shape.mli
echo 'type t = int' >lib/shape.ml
echo 'val area : Shape.t -> int' >area.mli
echo 'module Local = struct let x = 1 end let area s = s + Local.x + List.length []' >area.ml
echo 'open Area let () = print_int (area (2 : Shape.t))' >main.ml

prints 'area.ml: List
main.ml: Area Shape' inlayc -depend -modules area.ml main.ml
prints 'area.cmi : lib/shape.cmi
area.cmx : area.cmi
main.cmx : area.cmx lib/shape.cmx' inlayc -depend -native -I lib area.mli area.ml main.ml
prints 'lib/shape.mli area.mli area.ml lib/shape.ml main.ml' inlayc -depend -sort main.ml area.ml{,i} lib/*

prints 'area.cmi : lib/shape.cmi
area.cmo : area.cmi area.ml
area.cmx area.o : area.cmi area.ml
main.cmo main.cmi : area.cmi lib/shape.cmi main.ml
main.cmx main.o main.cmi : area.cmi area.cmx lib/shape.cmi lib/shape.cmx main.ml' \
    inlayc -depend -all -I lib area.mli area.ml main.ml

touch lexer.mll parser.mly
echo 'let read = Parser.main Lexer.token' >read.eliom
prints 'read.cmo : lexer.cmo parser.cmi
read.cmx : lexer.cmx parser.cmx' \
    inlayc -depend -ml-synonym .eliom -ml-synonym .mll -ml-synonym .mly -mli-synonym .mly read.eliom

echo 'let x = B.x' >a.ml
echo 'let x = A.x' >b.ml
refuses 'a.ml depends on itself' inlayc -depend -sort a.ml b.ml
