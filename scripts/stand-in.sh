#!/usr/bin/env bash
# Plays one of OCaml's tools in a build that `inlay exec` runs.
#
# usage: stand-in TOOL ARGUMENT...
#
# Build tools also ask for bytecode, annotations and shared libraries, and stop if they are not
# made. No native executable depends on those, so they are left as empty files.
set -eu
inlayc=${0%/*}/../../bin/inlayc
tool=${1%.opt}
shift
arguments=("$@")

output='' stubs='' sources=() objects=() units=() link_flags=() given=' '
while [[ $# -gt 0 ]]; do
    case $1 in
    -o) output=$2 && shift ;;
    -oc) stubs=$2 && shift ;;
    -impl | -intf) sources+=("$2") && shift ;;
    -w | -warn-error | -alert | -intf-suffix | -cclib | -ccopt | -dllib | -pp | -I | -for-pack) shift ;;
    -linkall) link_flags+=("$1") ;;
    -[lL]?*) link_flags+=(-cclib "$1") ;;
    -*) given+="$1 " ;;
    *.ml | *.mli) sources+=("$1") ;;
    *.o) objects+=("$1") ;;
    *.cmx) units+=("$1") ;;
    *.cmo | *.cma) given+='bytecode ' ;;
    esac
    shift
done

has() { [[ $given == *" $1 "* ]]; }

# Leaves an empty file, with each extension, for each source that was compiled.
leave_placeholders() {
    local source extension name
    for source in "${sources[@]}"; do
        name=${output:-$source}
        for extension in "$@"; do
            [[ $source != *.mli ]] || extension=${extension/cmt/cmti}
            [[ $source == *.mli && $extension == cmo ]] || : >"${name%.*}.$extension"
        done
    done
}

play_ocamlc() {
    if has -a; then
        : >"$output"
    elif has -pack; then
        "$inlayc" -stop-after typing "${arguments[@]/%.cmo/.cmi}"
        : >"$output"
    elif has -c && [[ ${#sources[@]} -gt 0 ]] && ! has -i; then
        "$inlayc" -stop-after typing "${arguments[@]}"
        leave_placeholders cmo
        if has -bin-annot; then leave_placeholders cmt; fi
    elif ! has -c && ! has -i && { has bytecode || [[ ${#sources[@]} -gt 0 ]]; }; then
        echo "Error: Inlay makes no bytecode. Build a native target instead of ${output:-a.out}." >&2
        exit 2
    else
        exec "$inlayc" "${arguments[@]}"
    fi
}

# -o names the OCaml archives, and the C ones too unless -oc does.
play_ocamlmklib() {
    stubs=${stubs:-${output:-a}}
    local folder=. name=${stubs##*/}
    [[ $stubs != */* ]] || folder=${stubs%/*}
    if [[ ${#objects[@]} -gt 0 ]]; then
        rm -f "$folder/lib$name.a"
        ar qcsD "$folder/lib$name.a" "${objects[@]}"
        : >"$folder/dll$name.so"
    fi
    if has bytecode; then : >"${output:-a}.cma"; fi
    [[ ${#units[@]} -eq 0 ]] ||
        "$inlayc" -a "${units[@]}" -cclib "-l$name" "${link_flags[@]}" -o "${output:-a}.cmxa"
}

# Configure scripts read the version and the folder from these words.
if [[ ${arguments[*]} == -v ]]; then
    echo "Inlay, in place of the OCaml compiler, version $("$inlayc" -version)"
    echo "Standard library directory: $("$inlayc" -where)"
    exit
fi

case $tool in
ocamlopt) if has -shared; then : >"$output"; else exec "$inlayc" "${arguments[@]}"; fi ;;
ocamlc) play_ocamlc ;;
ocamldep) exec "$inlayc" -depend "${arguments[@]}" ;;
ocamlmklib) play_ocamlmklib ;;
esac
