# inlay exec runs a Makefile that calls ocamlopt, and recompiles when the flags change.
echo 'let double x = 2 * x' >lib.ml
echo 'let () = print_int (Lib.double (Array.length Sys.argv))' >main.ml
cat >Makefile <<'END'
main: lib.cmx main.cmx ; ocamlopt $^ -o $@
%.cmx: %.ml ; ocamlopt -c $<
.depend: lib.ml main.ml ; ocamldep -native $^ > $@
include .depend
END
outcome() { inlay show logs --json | jq -r 'select(.function == "Lib.double").outcome'; }

make -s
inlay exec -o logs -- make -s
prints 2 ./main
prints inlined outcome
exits 0 inlay exec -o logs -- make
contains stdout 'up to date'
prints inlined outcome
INLAYC_FLAGS=-O0 inlay exec -o logs -- make -s
prints not_inlined outcome

refuses 'makes no bytecode' inlay exec -o logs -- ocamlc lib.ml -o lib.byte
refuses 'cannot run no-such-tool' inlay exec -o logs -- no-such-tool

# ocamlmklib makes an archive that remembers its stubs and their libraries.
cp "$HERE/data/calculator/lib/eval/gcd_stubs.c" .
grep external "$HERE/data/calculator/lib/eval/arithmetic.ml" >divisors.ml
echo 'let () = print_int (Divisors.gcd 12 18)' >user.ml
cat >Makefile <<'END'
include $(shell ocamlc -where | sed 's/ /\\ /g')/Makefile.config
user: divisors.cmxa ; ocamlopt -I . $< user.ml -o $@
divisors.cmxa: ; ocamlopt -c gcd_stubs.c divisors.ml && ocamlmklib -o divisors gcd_stubs.$(O) divisors.cmx -lm
END
inlay exec -o logs -- make -s
prints 6 ./user
[[ -e logs/user.inlay.jsonl ]]

# What a configure script asks.
exits 0 inlay exec -o logs -- ocamlc -v
mv stdout banner
prints "$(inlayc -version)" sed -n 's/.*version //p' banner
prints "$(inlayc -where)" sed -n 's/^Standard library directory: //p' banner
