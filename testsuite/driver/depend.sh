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

echo 'let x = B.x' >a.ml
echo 'let x = A.x' >b.ml
refuses 'a.ml depends on itself' inlayc -depend -sort a.ml b.ml
