#!/usr/bin/env bash
# Prints a program's man page, made from its --help so that the two cannot disagree.
#
# usage: manual.sh PROGRAM SUMMARY SEE_ALSO
set -euo pipefail
program=$1 name=${1##*/}

# Turns help into roff. A line that ends in a colon is a heading, shown with the macro $1.
convert() {
    sed 's/\\/\\e/g; s/-/\\-/g' | awk -v heading="$1" '
        /^Usage: / { print (heading == ".SH" ? ".SH SYNOPSIS" : ".SH"); print (heading == ".SH" ? ".B " : "") substr($0, 8)
                     if (heading == ".SH") print ".SH DESCRIPTION"; next }
        /^[A-Z].*:$/ { print heading; print substr($0, 1, length - 1); examples = /^Examples/; next }
        /^$/ { print ".PP"; next }
        examples { print ".EX\n\\&" $0 "\n.EE"; next }
        match($0, /[^ ]  +/) { print ".TP\n.B " substr($0, 3, RSTART - 2); $0 = substr($0, RSTART + RLENGTH) }
        { sub(/^ +/, ""); print "\\&" $0 }'
}

printf '.TH %s 1 "" Inlay\n.SH NAME\n%s \\- %s\n' "${name^^}" "$name" "$2"
"$program" --help | convert .SH
for command in $("$program" --help | sed -n '/^Examples/q; s/^  \([a-z][a-z]*\) .*/\1/p'); do
    "$program" "$command" --help | convert .SS
done
printf '.SH SEE ALSO\n.BR %s (1)\n' "$3"
