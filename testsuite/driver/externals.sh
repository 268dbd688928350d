# The runtime defines every primitive that the standard library calls, whichever version it is.
echo 'let () = print_string "linked"' >main.ml
inlayc -linkall main.ml -o main
prints linked ./main
