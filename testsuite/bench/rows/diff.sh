# shellcheck shell=bash
# The time of `inlay diff` after an edit of the standard library, beside ocamlopt's to compile it.
# shellcheck source=/dev/null
source "$ROOT/testsuite/harness/libraries.sh"
prepare stdlib
cp -r stdlib peer
rm -r peer/out/*
peer=$(seconds compile_from peer "" ocamlopt)
row "Diff of the library" seconds ocamlopt percent units flips
for edit in list.ml:length buffer.ml:add_char string.ml:sub; do
    file=${edit%:*}
    rm -rf edited
    cp -r stdlib edited
    grow "edited/$file" "$(grep -n -m 1 "^let ${edit#*:} " "edited/$file" | cut -d: -f1)"
    compile edited "$file "
    read -r ours < <(race "inlay diff --json stdlib/out edited/out")
    row "$edit" "$ours" "$peer" "$(ratio "${ours}e2" "$peer")" "$(jq .changed_units stdout)" \
        "$(jq '[.causes[].flips[]] | length' stdout)"
done
