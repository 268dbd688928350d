# The real terminal UI in a pseudo-terminal, through a whole triage of the demo.
# shellcheck source=/dev/null
source "$HERE/data/terminal.bash"
demo=$ROOT/testsuite/demo
mkdir base pr
cp "$demo"/base/*.ml base
cp "$demo"/base/*.ml pr
cp "$demo"/change/*.ml pr
build() { (cd "$1" && inlayc -depend -sort [a-z]*.ml | xargs inlayc -O3 -c -inlining-report); }
build base
build pr

# The demo's first flip, as the command line tells it.
inlay diff base pr --json >diff.json
cause=$(jq -r '.causes[0].cause' diff.json)
caller=$(jq -r '.causes[0].flips[0].caller' diff.json)
id=$(jq -r '.causes[0].flips[0].id' diff.json)
inlay why pr "$id" --json >why.json
file=$(jq -r .file why.json)
line=$(jq -r .line why.json)

cat >editor <<'END'
#!/bin/sh
echo "$@" >edited
END
chmod +x editor
terminal_start 80 24
enter 'VISUAL="./editor --wait" inlay tui base pr'
sees "Causes" "$cause was edited"
press Enter Enter
sees "$file:$line in $caller"
press Enter
sees "Decisions: $cause" "is no longer"
press w
sees "Why" "$id"
press Enter
sees "IR: $caller" "- base: simplify  + new: simplify"
press Enter
sees "Source: $file" "$line │$(sed -n "${line}p" "pr/$file" | cut -c 1-40)"

press e
eventually test -s edited
prints "--wait +$line $(realpath "pr/$file")" cat edited
sees "Source: $file"
press x C-u
enter calls.dot
sees "Wrote calls.dot"
contains calls.dot "$caller"

terminal resize-window -x 170 -y 40
press Escape
sees "IR: $caller"
eventually grep -qE '^- base: simplify {40,}\+ new: simplify' screen

# A damaged log leaves the old model on show; a rebuild without the change has no causes.
press 1
echo damaged >>"pr/${file%.ml}.inlay.jsonl"
press r
sees "${file%.ml}.inlay.jsonl" "$cause was edited"
cp base/*.ml pr
build pr
press r
sees "No decision flipped" "Reloaded"
press q
is_restored
