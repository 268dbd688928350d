# shellcheck shell=bash
# For scripts that check many small programs, each given as text.

accepted() {
    echo "$1" >case.ml
    inlayc -w -a -i "${@:2}" case.ml >stdout 2>stderr || fail "refused: $1"$'\n'"$(cat stderr)"
}

# rejected MESSAGE PROGRAM [FLAG...]
rejected() {
    echo "$2" | tee case.ml
    refuses "$1" inlayc -w -a -c -stop-after typing "${@:3}" case.ml
}

# inferred PROGRAM PART: the signature contains PART, whatever its line breaks.
inferred() {
    accepted "$1"
    tr -s ' \n' ' ' <stdout >signature
    contains signature "$2"
}
