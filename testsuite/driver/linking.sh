# Libraries give only the units that are needed, and units that disagree are not linked.
echo 'let () = print_string "used " let x = 1' >used.ml
echo 'let () = print_string "idle "' >idle_unit_with_a_long_name.ml
echo 'let () = print_int Used.x' >main.ml
inlayc -a used.ml idle_unit_with_a_long_name.ml -o both.cmxa
inlayc both.cmxa main.ml -o main
prints 'used 1' ./main
inlayc -linkall both.cmxa main.cmx -o main
prints 'used idle 1' ./main
prints 'used.o
idle_unit_with_a_long_name.o' ar t both.a
inlayc -a -o empty.cmxa
inlayc empty.cmxa used.cmx main.cmx -o main

refuses 'No implementation provided for module Used' inlayc main.cmx
refuses 'Wrong link order' inlayc main.cmx used.cmx
refuses 'both define a module named Used' inlayc used.cmx used.cmx
refuses 'Cannot find file absent.cmxa' inlayc absent.cmxa main.cmx

echo 'let x = 2' >used.ml
inlayc -c used.ml
refuses 'inconsistent assumptions over' inlayc used.cmx main.cmx
echo 'let x = "two"' >used.ml
inlayc -c used.ml
refuses 'inconsistent assumptions over interface Used' inlayc used.cmx main.cmx

# Under -opaque, a user depends on the interface alone.
echo 'val x : int' >used.mli
echo 'let x = 3' >used.ml
refuses 'does not match' inlayc -c used.ml
inlayc -opaque -c used.mli used.ml main.ml
echo 'let x = 4' >used.ml
inlayc -opaque used.ml main.cmx -o main
prints 4 ./main
rm used.cmi
refuses 'Could not find the .cmi file for interface used.mli' inlayc -c used.ml

# A library remembers its C code.
mkdir native
echo '#include <caml/mlvalues.h>
value twice(value n) { return Val_long(FACTOR * Long_val(n)); }' >stubs.c
echo 'external twice : int -> int = "twice"' >binding.ml
echo 'let () = print_int (Binding.twice 21)' >user.ml
inlayc -c -ccopt '-DFACTOR=2 -Wall' stubs.c
ar qcs native/libstubs.a stubs.o
inlayc -a binding.ml -cclib -lstubs -o binding.cmxa
inlayc -I native binding.cmxa user.ml -o user
prints 42 ./user
inlayc -ccopt -DFACTOR=3 stubs.c binding.ml user.ml -o user
prints 63 ./user
refuses 'twice' inlayc binding.cmx user.cmx -o unlinked
[[ ! -e unlinked ]]
