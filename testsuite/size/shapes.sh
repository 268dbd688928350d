# Every shape of generated code compiles and runs, and memory grows in proportion to its size.
generate=$HERE/data/generate.sh
peak() {
    "$generate" "$1" "$2" >main.ml
    /usr/bin/time -o peak -f %M inlayc -O3 -c main.ml
    cat peak
}

mapfile -t shapes < <(sed -n 's/^\([a-z_]*\))$/\1/p' "$generate" | grep -vx doubling)
for shape in "${shapes[@]}"; do
    small=$(peak "$shape" 200)
    large=$(peak "$shape" 2000)
    ((large <= 15 * small)) || fail "$shape: $small KB, then $large KB for ten times as much"
    inlayc main.cmx -o "$shape"
    prints 2000 "./$shape"
done
