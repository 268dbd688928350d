# Bash completion for inlay and inlayc. The candidates come from --help; anything else is a file.
_inlay() {
    local program=$1 word=$2 previous=$3 candidates='' command=()
    [[ $program == *inlayc ]] || command=("${COMP_WORDS[1]}")
    if [[ $program != *inlayc && $COMP_CWORD == 1 ]]; then
        candidates="$("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p') --help --version"
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        candidates=''
    elif [[ $word == -* ]]; then
        candidates=$("$program" "${command[@]}" --help 2>/dev/null | sed -n 's/^  \(-[a-z], \)\?\(-[^ ]\+\).*/\2/p')
    else
        case $previous in
        --kind) candidates='call loop alloc' ;;
        --color) candidates='always never auto' ;;
        --fail-on) candidates='lost-inline lost-loop new-alloc none' ;;
        -stop-after) candidates='parsing typing' ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$candidates" -- "$word")
}
complete -o bashdefault -o default -F _inlay inlay inlayc
