# A damaged, stale or foreign artifact is refused by name, and output is reproducible.
echo 'let double x = 2 * x' >lib.ml
echo 'let () = print_int (Lib.double 4)' >main.ml
inlayc -a lib.ml -o lib.cmxa
inlayc -c main.ml

overwrite() { printf '\377' | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

# refuses_damage FILE ARGUMENT...
refuses_damage() {
    local file=$1 size
    shift
    size=$(stat -c %s "$file")
    cp "$file" intact
    for length in 0 5 $((size / 2)) $((size - 1)); do
        head -c "$length" intact >"$file"
        refuses "$file is not a usable" inlayc "$@"
    done
    cp intact "$file" && overwrite "$file" $((size - 2))
    refuses "$file is not a usable" inlayc "$@"
    cp intact "$file" && overwrite "$file" 20
    refuses 'another version of inlayc wrote it' inlayc "$@"
    echo Caml1999X030 >"$file"
    refuses "OCaml's own compiler wrote it" inlayc "$@"
    mv intact "$file"
}
refuses_damage lib.cmi -c main.ml
refuses_damage lib.cmx -c main.ml
refuses_damage lib.cmxa lib.cmxa main.cmx

mkdir renamed
cp lib.cmi renamed/other.cmi
echo 'let x = Other.double' >confused.ml
refuses other.cmi inlayc -c -I renamed confused.ml

for folder in one 'another place'; do
    mkdir "$folder"
    (cp lib.ml main.ml "$folder" && cd "$folder" && inlayc -O3 -inlining-report lib.ml main.ml -o main)
done
diff -r one 'another place'
