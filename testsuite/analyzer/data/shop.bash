# A small program of several units, and edited builds of it.
shop_files=(config.ml money.mli money.ml item.ml cart.ml main.ml)

# compile FOLDER FLAG...
compile() (
    cd "$1" || exit
    shift
    inlayc -O3 -w -a -inlining-report "$@" "${shop_files[@]}" -o main
)

# variant FOLDER [FILE SED-SCRIPT]...: builds the program with these edits, each of which must apply.
variant() {
    local folder=$1
    shift
    rm -rf "$folder"
    cp -r "$HERE/data/shop" "$folder"
    while (($#)); do
        sed -i.old -z "$2" "$folder/$1"
        ! cmp -s "$folder/$1" "$folder/$1.old" || fail "no change in $1 from $2"
        shift 2
    done
    compile "$folder"
}

# Statements that make any function too large to inline.
# shellcheck disable=SC2034 # the tests use it
bulk=$(for i in {1..12}; do printf 'if Sys.opaque_identity false then Printf.printf "%%d %%s" %d (string_of_float %d.5); ' "$i" "$i"; done)
