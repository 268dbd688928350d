# -pack makes units the modules of another, and each keeps its log.
mkdir src lib
echo 'module type Named = sig val name : string end' >src/kinds.mli
echo 'type t = { x : int } exception Odd let () = print_string "a" let make x = { x } let name = __MODULE__' >src/point.ml
echo 'let () = print_string "b" let twice x = Point.make (2 * x) module Alias = Point' >src/shape.ml
echo 'let () = print_string "c"' >src/unused.ml
echo 'let own = "point"' >point.ml
echo 'let four () = (Geo.Shape.twice 2).Geo.Point.x' >middle.ml
cat >main.ml <<'END'
module Named : Geo.Kinds.Named = Geo.Shape.Alias
let () = Printf.printf " %d %s %s %s" (Middle.four ()) Named.name Point.own (Printexc.to_string Geo.Point.Odd)
END
members=(src/point.cmx src/shape.cmx src/unused.cmx)
expected='abc 4 Point point Geo.Point.Odd'

for level in -O0 -opaque -Oclassic -O3; do
    (cd src && inlayc "$level" -dcheck -g -inlining-report -for-pack Geo -c kinds.mli point.ml shape.ml unused.ml)
    inlayc "$level" -dcheck -inlining-report -pack -o lib/geo.cmx src/kinds.cmi "${members[@]}"
    inlayc "$level" -dcheck -inlining-report -I lib geo.cmx point.ml middle.ml main.ml -o main
    prints "$expected" ./main
done

# Main sees through Middle into the pack, whose members are not in its search path.
decided() { inlay show . --json | jq -r --arg name "$1" 'select(.function == $name and .kind == "call").outcome' | sort -u; }
prints inlined decided Geo.Point.make
prints inlined decided Geo.Shape.twice
prints inlined decided Middle.four
contains src/shape.inlay.jsonl '"unit":"Geo.Shape"'
contains src/shape.inlay.jsonl '"uses":["Geo.Point.make"'

inlayc -a lib/geo.cmx -o lib/geometry.cmxa
inlayc -I lib geometry.cmxa point.cmx middle.cmx main.cmx -o main
prints "$expected" ./main
inlayc -I lib geometry.cmxa point.cmx -o main
prints '' ./main

refuses 'point.cmx was not compiled with -for-pack Geo' inlayc -pack -o geo.cmx point.cmx
refuses 'uses Geo.Point, which must come before it' inlayc -pack -o geo.cmx src/shape.cmx src/point.cmx
refuses 'needs its .cmx' inlayc -pack -o geo.cmx src/point.cmi
refuses 'also named Point' inlayc -pack -o geo.cmx src/point.cmx point.cmx
refuses 'add -o NAME.cmx' inlayc -pack "${members[@]}"
refuses 'takes the name of a module, not geo' inlayc -for-pack geo -c point.ml
refuses 'only -pack takes a .cmi' inlayc src/kinds.cmi
echo 'let extra = 1' >>src/point.ml
inlayc -for-pack Geo -c src/point.ml
refuses 'inconsistent assumptions' inlayc -pack -o geo.cmx "${members[@]}"

# A pack within a pack, with an interface that hides a member, built as a Makefile would.
mkdir nested
cd nested || exit
echo 'let () = print_string "hidden " let base = 20' >low.ml
echo 'let add x = Low.base + x' >high.ml
echo 'module High : sig val add : int -> int end' >inner.mli
echo 'let () = print_int (Outer.Inner.High.add (Array.length Sys.argv))' >main.ml
cat >Makefile <<'END'
main:
	ocamlc -for-pack Outer.Inner -c low.ml high.ml inner.mli
	ocamlc -pack -o inner.cmo low.cmo high.cmo
	ocamlopt -for-pack Outer.Inner -c low.ml high.ml
	ocamlopt -for-pack Outer -pack -o inner.cmx low.cmx high.cmx
	ocamlopt -pack -o outer.cmx inner.cmx
	cp outer.cmi native.copy && ocamlc -pack -o outer.cmo inner.cmo && cmp outer.cmi native.copy
	rm low.cm? high.cm? inner.cm?
	ocamlopt outer.cmx main.ml -o $@
END
inlay exec -o logs -- make -s
prints 'hidden 21' ./main
prints 'high inner low main outer' echo "$(basename -s .inlay.jsonl logs/*.jsonl | paste -sd ' ')"
cd logs || exit
prints inlined decided Outer.Inner.High.add
