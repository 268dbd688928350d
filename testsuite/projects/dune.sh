# inlay exec builds an unmodified dune project, and its logs are complete however little is rebuilt.
cp -r "$HERE"/data/calculator/* .
main=_inlay/build/default/bin/main.exe
outcome() { inlay show "$1" --json | jq -r 'select(.function // "" | endswith("Arithmetic.add")).outcome'; }

inlay exec -o first -- dune build ./bin/main.exe
prints 7 "$main" '1 + 12 gcd 18'
prints inlined outcome first
[[ ! -e _build && -e first/lib/syntax/syntax.objs/native/syntax__Lexer.inlay.jsonl ]]

inlay exec -o unchanged -- dune build ./bin/main.exe
diff -r first unchanged

inlay show first --json | jq -c 'select(.function // "" | endswith("Arithmetic.add")) | .outcome = "not_inlined"' >replay
INLAYC_FLAGS='-inlining-replay replay' inlay exec -o replayed -- dune build ./bin/main.exe
prints not_inlined outcome replayed
: >replay
INLAYC_FLAGS='-inlining-replay replay' inlay exec -o replayed -- dune build ./bin/main.exe
prints inlined outcome replayed

# The default target also wants bytecode and plugins, and the dev profile makes warnings fatal.
inlay exec -o dev -- dune build --profile dev
exits 0 inlay show dev --json --reason opaque
contains stdout Tree.value
exits 0 inlay check dev dev
contains stderr 'compiled with -opaque'

echo 'let () = ignore (Unix.time ())' >bin/main.ml
sed -i 's/syntax eval/unix/' bin/dune
exits 1 inlay exec -o first -- dune build ./bin/main.exe
contains stderr 'precompiled'
[[ -z $(find first -type f) ]]

echo 'let () = ignore (Yojson.Safe.from_string "1")' >bin/main.ml
sed -i 's/unix/yojson/' bin/dune
exits 1 inlay exec -o first -- dune build ./bin/main.exe
contains stderr yojson.cmi
contains stderr 'workspace'

echo 'let () = ignore (Thread.self ())' >bin/main.ml
sed -i 's/yojson/threads.posix/' bin/dune
exits 1 inlay exec -o first -- dune build ./bin/main.exe
contains stderr 'precompiled'

mkdir ppx
echo '(library (name rewriter) (kind ppx_rewriter) (libraries compiler-libs.common))' >ppx/dune
echo 'let () = Ast_mapper.register "rewriter" (fun _ -> Ast_mapper.default_mapper)' >ppx/rewriter.ml
exits 1 inlay exec -o first -- dune build ppx/rewriter.cmxa
contains stderr 'Expand the ppx'
