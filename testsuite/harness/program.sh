# shellcheck shell=bash
# Holds the OCaml file $TEST against the directives in its comments; see docs/testing.md.

name=$(basename "$TEST")
log=${name%.ml}.inlay.jsonl
expected_file=${TEST%.ml}.expected
signature_file=${TEST%.ml}.signature
flags=() sources=() errors=() warnings=() messages=() expected=() signature=() complaints=() claims=()
read -ra levels <<<"${LEVELS:--O0 -Oclassic -O2 -O3}"
status=0 stress=yes error_line='' checks_warnings='' refuted=''

read_directives() {
    local line text value words
    while IFS=: read -r line text; do
        text=${text#'(* '} text=${text%' *)'} value=${text#*:} value=${value# }
        read -ra words <<<"$value"
        case $text in
        'flags: '*) flags+=("${words[@]}") ;;
        'with: '*) sources+=("${words[@]}") ;;
        'levels: '*) levels=("${words[@]}") ;;
        'status: '*) status=$value ;;
        'no stress: '*) stress='' ;;
        'expect:'*) expected+=("$value") ;;
        'stderr: '*) complaints+=("$value") ;;
        'error at line '*) error_line=${text##* } ;;
        'error: '*) errors+=("$value") ;;
        'error here') error_line=$line ;;
        'warning '[0-9]*' at line '*) warnings+=("$text") checks_warnings=yes ;;
        'warning '[0-9]*' here') warnings+=("${text% here} at line $line") checks_warnings=yes ;;
        'no warnings') checks_warnings=yes ;;
        'message: '*) messages+=("$value") ;;
        'signature: '*) signature+=("$value") ;;
        ?(no\ )@(decision|ir\ +([^ :])|assembly\ +([^ :]))?(\ -O+([^ :])):\ *) claims+=("${text//line=here/line=$line}") ;;
        esac
    done < <(grep -naoP '\(\* [a-z].*? \*\)' "$TEST" || true)
}

compile() { exits "$1" inlayc -dcheck "${flags[@]}" "${sources[@]##*/}" "$name" "${@:2}"; }

check_rejection() {
    compile 2 -c
    local found text
    found=$(awk '/^File / { line = $4 + 0 } /^Error/ { print line; exit }' stderr)
    [[ ! $error_line || $found == "$error_line" ]] ||
        fail "$(<stderr)"$'\n'"the error is not at line $error_line"
    for text in "${errors[@]}"; do contains stderr "$text"; done
}

check_warnings() {
    compile 0 -c
    local text
    for text in "${messages[@]}"; do contains stderr "$text"; done
    awk '/^File / { line = $4 + 0 } /^Warning/ { print "warning " $2 + 0 " at line " line }' stderr | sort >found
    [[ ! $checks_warnings || $(printf '%s\n' "${warnings[@]}" | sort) == "$(<found)" ]] ||
        fail "$(<stderr)"$'\n'"these are not the warnings expected"
}

check_signature() {
    [[ ${#sources[@]} == 0 ]] || inlayc -c "${flags[@]}" "${sources[@]##*/}"
    exits 0 inlayc -i "${flags[@]}" "$name"
    [[ ! -e $signature_file ]] || diff -u "$signature_file" stdout
    local text
    tr -s ' \n' ' ' <stdout >signature
    for text in "${signature[@]}"; do contains signature "$text"; done
}

run_program() {
    local text
    exits "$status" env "$@" ./program
    [[ -e $expected_file ]] || sed -i '$a\' stdout # the last line may lack its end
    diff -au expected stdout || fail "wrong output at $level $*"
    for text in "${complaints[@]}"; do contains stderr "$text"; done
}

check_runs() {
    if [[ -e $expected_file ]]; then cp "$expected_file" expected; else
        [[ ${#expected[@]} == 0 ]] || printf '%s\n' "${expected[@]}" >expected
        touch expected
    fi
    for level in "${levels[@]}"; do
        compile 0 "$level" -o program
        run_program
        [[ ! $stress ]] || run_program INLAY_GC_STRESS=1
    done
}

# Prints the final decisions that have every KEY=VALUE. A name may be any suffix of a path.
matching_decisions() {
    inlay show --json . | jq -c --arg wanted "$1" '
        . as $decision | select(all($wanted | splits(" +") | split("=");
            .[1] as $value | $decision[.[0]] | tostring | . == $value or endswith("." + $value)))'
}

# Prints the last IR, or the assembly, of the functions of this name.
function_text() {
    jq -rs --arg name ".$2" --arg kind "$1" '
        map(select(.type == "function")) as $functions
        | map(select(.type == "ir" and .text and (.stage == "assembly") == ($kind == "assembly")
                     and ("." + $functions[.function].name | endswith($name))))
        | group_by(.function) | map(last.text) | .[]' "$log"
}

check_claim() {
    local words wanted=${1#*: } level=-O3 is_denied=''
    read -ra words <<<"${1%%: *}"
    [[ ${words[0]} != no ]] || is_denied=yes words=("${words[@]:1}")
    [[ ${words[-1]} != -O* ]] || level=${words[-1]}
    [[ $level == "${logged_level:-}" ]] || compile 0 "$level" -c -inlining-report
    logged_level=$level
    if [[ ${words[0]} == decision ]]; then
        matching_decisions "$wanted" >found
        [[ -s found ]] || matching_decisions "${wanted%% *}" >context
    else
        function_text "${words[@]:0:2}" >context
        [[ -s context ]] || fail "no such function: $1"
        grep -E -- "$wanted" context >found || true
    fi
    [[ ! $is_denied || ! -s found ]] || refuted+="$(<found)"$'\n'"false: $1"$'\n'
    [[ $is_denied || -s found ]] || refuted+="$(<context)"$'\n'"false: $1"$'\n'
}

read_directives
cp "$TEST" "${sources[@]/#/$HERE/}" .
if [[ $error_line || ${#errors[@]} -gt 0 ]]; then
    check_rejection
    exit
fi
checks=()
[[ ! $checks_warnings && ${#messages[@]} == 0 ]] || checks+=(check_warnings)
[[ ! -e $signature_file && ${#signature[@]} == 0 ]] || checks+=(check_signature)
[[ ! -e $expected_file && ${#expected[@]} == 0 && $status == 0 ]] || checks+=(check_runs)
[[ ${#checks[@]} -gt 0 || ${#claims[@]} -gt 0 ]] || fail "this test asserts nothing"
for check in "${checks[@]}"; do "$check"; done
for claim in "${claims[@]}"; do check_claim "$claim"; done
[[ ! $refuted ]] || fail "$refuted"
