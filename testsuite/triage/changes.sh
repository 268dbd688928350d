# Each change in changes.txt has its true causes named, also when it is undone. A change is
#
#   === NAME | CAUSES | CAUSES WHEN UNDONE, IF OTHER | FLAGS OF THE NEW BUILD
#   --- FILE
#   its text, where «old¦new» differs between the builds and BULK(x) is too large to inline
#
# The causes `none` mean no flip, and `clean` also no site added or removed.
bulk=$(for i in {1..16}; do
    printf 'if \\1 = -100%d then Printf.eprintf "%%d %%s" \\1 (string_of_int (\\1 * %d)); ' "$i" "$i"
done)

# write VERSION GROUP: every change's files, and their order in `files`.
write() {
    sed -z -E "s/«([^¦]*)¦([^»]*)»/\\$2/g; s/BULK\(([a-z]+)\)/$bulk/g" "$HERE/changes.txt" | awk -v version="$1" '
        /^=== / { close(folder "/files"); folder = $2 "/" version; system("mkdir -p " folder); next }
        /^---/ { close(file); file = $2 ? folder "/" $2 : "/dev/null"; print $2 >(folder "/files"); next }
        { print >file }'
}
write base 1
write new 2

# shellcheck disable=SC2046
build() (cd "$1" && inlayc -O3 -w -a -inlining-report -c "${@:2}" $(<files))

# judge BASE NEW CAUSES
judge() {
    local found
    found=$(inlay diff --json "$1" "$2" | jq -r --arg wanted "$3" '
        if .causes != [] then [.causes[].cause] | sort | join(" ")
        elif $wanted == "clean" and .added + .removed == [] then "clean" else "none" end')
    [[ $found == "$3" ]] || echo "$1 to $2: $found, not $3" >>wrong
}

while IFS='|' read -r name causes undone flags; do
    read -r -a flags <<<"$flags"
    build "$name/base"
    build "$name/new" "${flags[@]}"
    judge "$name/base" "$name/new" "$causes"
    judge "$name/new" "$name/base" "${undone:-$causes}"
done < <(sed -n '/^=== / { s///; s/ *| */|/g; p }' "$HERE/changes.txt")
[[ ! -e wrong ]] || fail "$(<wrong)"
