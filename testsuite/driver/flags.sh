# The command line: where flags come from, what is ignored, and what is refused.
echo 'let () = assert (1 > 2); print_string "skipped"' >main.ml

inlayc main.ml
refuses 'Assert_failure("main.ml", 1, 9)' ./a.out
INLAYC_FLAGS='-noassert -o "from the environment"' inlayc main.ml -o overridden
prints skipped './from the environment'

printf -- '-noassert\r\n-o\r\ntwo words\r\nmain.ml\r\n' >lines
inlayc @lines
prints skipped './two words'
printf -- '-noassert\0-o\0zero\0main.ml\0' >zeros
inlayc -args0 zeros
prints skipped ./zero
echo @loop >loop
refuses 'include themselves' inlayc @loop

policy() { inlayc -c -inlining-report main.ml "$@" && head -n 1 main.inlay.jsonl | jq '.policy["-inline-threshold"]'; }
prints 7.5 policy -inline-threshold 7.5 -O3
prints 9 policy -flambda2-inline-threshold=9

exits 0 inlayc -c -bin-annot -short-paths -strict-formats -keep-locs -inline 100 -color never main.ml
refuses 'Unknown flag -frobnicate' inlayc -frobnicate main.ml
refuses '-o needs a value' inlayc main.ml -o
refuses 'takes a number, not many' inlayc -inline-max-depth many main.ml
refuses 'does not support -ppx ./rewrite' inlayc -ppx ./rewrite main.ml
refuses 'Cannot tell what to do with notes.txt' inlayc notes.txt
refuses 'Cannot read absent.ml' inlayc absent.ml
refuses 'No input files' inlayc
refuses 'would replace a source file' inlayc main.ml -o ./main.ml

echo 'let f x = match x with Some y -> y' >partial.ml
refuses 'Error (warning 8' inlayc -c -w @8 partial.ml
[[ ! -e partial.cmx && ! -e partial.cmi ]]
prints "val f : 'a option -> 'a" inlayc -i -w -8 partial.ml
[[ ! -s stderr ]]

echo 'let () = print_string GREETING' >"it's.ml"
inlayc -w -24 -pp "sed 's/GREETING/\"hello\"/'" "it's.ml" -o greet
prints hello ./greet
refuses 'failed with status 1' inlayc -c -pp false main.ml

exits 0 inlayc -c -dtimings -S main.ml
contains stdout typing
cc -c main.s -o reassembled.o
prints "$(inlayc -where)" inlayc -config-var standard_library
exits 0 inlayc --help
contains stdout Examples:
