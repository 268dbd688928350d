# Each trial makes one edit that matters and three that do not, in a real library, and holds the
# causes that `inlay diff` names against them. TRIALS sets their number.
# shellcheck source=/dev/null
source "$ROOT/testsuite/harness/libraries.sh"

# list_targets LIBRARY: a line for each top-level function whose first line ends its heading:
# file, line, last line, name, whether it is inlined, and the span of a call that is a loop's jump.
list_targets() {
    inlay show --json "$1/out" --kind call --outcome inlined | jq -r .function | sort -u >inlined
    for log in "$1"/out/*.inlay.jsonl; do
        { head -n 1 "$log" && grep -E '^\{"type":"(definition|call)"' "$log" | grep -vE '"(via|file)":'; } |
            jq -sr '.[0].source as $file
                | (map(select(.reason == "loop_jump") | .id) | INDEX(.)) as $jumps
                | (map(select(.span and .owner == .function and $jumps[.id // ""])) | INDEX(.owner)) as $calls
                | .[] | select(.kind == "function")
                | [$file, .span[0], .span[2], .name] + ($calls[.name].span // []) | @tsv' || true
    done | awk -v folder="$1" 'NR == FNR { inlined[$0] = 1; next }
        $1 != file { file = $1; for (n = 1; (getline text[n] <(folder "/" file)) > 0; n++); }
        { name = $4; sub(/.*\./, "", name); sub(/#.*/, "", name) }
        text[$2] ~ "^ *let (rec )?" name " [a-z_][a-z_0-9 ]* =( |$)" { $4 = $4 " " name " " ($4 in inlined); print }' inlined -
}

# These take a line of the targets. None changes the number of lines.
enlarge() { grow "edited/$1" "$2"; }
forbid() { sed -i "$2s/let /let[@inline never] /" "edited/$1"; }
break_tail_call() {
    sed -i -E "$9s/^.{${10}}/& with Stdlib.Exit -> assert false)/; $7s/^.{$8}/&(try /" "edited/$1"
}
rename() { sed -i -E "s/(^|[^.~?_[:alnum:]])$5\b/\1$5_renamed/g" "edited/$1"; }
change_literal() { sed -i -E "$2,$3s/(invalid_arg|failwith|error) \"/&new /" "edited/$1"; }
reformat() { sed -i -E 's/^let /(* A note. *)\n\nlet  /; s/ in$/\n    in/' "edited/$1"; }

# The names that a file exports or qualifies, which renaming would not leave harmless.
public_names() { grep -ohP '(\bval +|\.)\K\w+' "$1" "${1}i"; }

# Prints the edits made: the name of the one that matters, and the two others' names.
edit() {
    local library=$1 seed=$2 kinds=(enlarge forbid break_tail_call) condition='$6' target renamed literal
    local kind=${kinds[seed / 2 % 3]}
    [[ $kind != break_tail_call ]] || condition='$7'
    read -r -a target < <(awk "$condition" "$library.targets" | grep -v '^stdlib.ml\|Basics\|Atomic' | pick "$seed")
    grep "^${target[0]} " "$library.targets" | awk -v name="${target[4]}" '$5 != name' >others
    read -r -a renamed < <(awk 'NR == FNR { exported[$0]; next }
        !($5 in exported) && length($5) > 5' <(public_names "$library/${target[0]}") others | pick "$seed") || return 0
    read -r -a literal < <(awk 'NR == FNR { if (/(invalid_arg|failwith|error) "/) has[FNR]; next }
        { for (i = $2; i <= $3; i++) if (i in has) { print; next } }' "$library/${target[0]}" others |
        awk -v first="${target[1]}" -v last="${target[2]}" '$3 < first || $2 > last' | pick "$seed") || return 0
    "$kind" "${target[@]}"
    change_literal "${literal[@]}"
    rename "${renamed[@]}"
    reformat "${target[@]}"
    echo "$kind ${target[0]} ${target[3]} ${renamed[4]} ${literal[3]}"
}

libraries=(stdlib yojson)
for library in "${libraries[@]}"; do
    prepare "$library"
    list_targets "$library" >"$library.targets"
done

tried=0 flips=0 traced=0 indirect=0 blamed=0
for ((seed = ${SEED:-1}; tried < ${TRIALS:-3}; seed++)); do
    library=${libraries[seed % 2]}
    rm -rf edited
    cp -r "$library" edited
    # A draw that gives no such edits, or a program that does not compile, is no trial.
    read -r kind file name renamed literal < <(edit "$library" "$seed" 2>/dev/null) || continue
    compile edited "$file " 2>/dev/null || continue
    inlay diff --json "$library/out" edited/out >diff.json
    read -r all right through wrong < <(jq -r --arg name "$name" --arg renamed "$renamed" --arg literal "$literal" '
        [.causes[] | select((.cause | sub("_renamed"; "")) == $name) | .flips[]] as $right
        | [([.causes[].flips[]] | length), ($right | length),
           ($right | map(select(.function != $name and .caller != $name)) | length),
           ([.causes[].cause | select(. == $literal or test("\\.\($renamed)(_renamed)?$"))] | length)] | @tsv' diff.json)
    ((all == right)) || echo "seed $seed: $kind $name: $(jq -c '[.causes[] | [.cause, (.flips | length)]]' diff.json)"
    tried=$((tried + 1)) flips=$((flips + all)) traced=$((traced + right))
    indirect=$((indirect + through)) blamed=$((blamed + wrong))
done
echo "$tried trials: $traced of $flips flips traced to the edit, $indirect through an unedited function;" \
    "$blamed other edits named"
((flips >= 2 * tried && 100 * traced >= 99 * flips && blamed == 0)) || fail "too few"
((tried < 100 || indirect >= 20)) || fail "too few through an unedited function"
