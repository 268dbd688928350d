# An installed tree can be moved, and the tarball holds every source.
make -s -C "$ROOT" BUILD="$(realpath --relative-to="$ROOT" "$BUILD")" --assume-old=all install PREFIX="$PWD/first place"
mv 'first place' 'second place'
PATH="$PWD/second place/bin:$PATH"
prints "$PWD/second place/lib/inlay" inlayc -where
contains 'second place/share/man/man1/inlay.1' 'inlay bisect'

echo 'let next n = n + 1 let () = print_int (next (Array.length Sys.argv))' >main.ml
inlay exec -o base -- ocamlopt main.ml -o main
prints 2 ./main
sed -i 's/let next/let[@inline never] next/' main.ml
inlay exec -o new -- ocamlopt main.ml -o main
exits 0 inlay diff base new
contains stdout 'Main.next is no longer inlined'

# shellcheck source=/dev/null
source 'second place/share/bash-completion/completions/inlay'
COMP_WORDS=(inlay diff --pro) COMP_CWORD=2
_inlay inlay --pro diff
prints --profile echo "${COMPREPLY[@]}"

tar -tzf "$(make -s -C "$ROOT" BUILD="$PWD/dist" dist)" | cut -d/ -f2- | sort >packed
(cd "$ROOT" && find compiler runtime stdlib analyzer report tui scripts -type f) | sort >sources
prints '' comm -23 sources packed
