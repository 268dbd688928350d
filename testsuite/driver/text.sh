# Odd file names and odd bytes stay text.
program='let () = print_string "caf\xe9 <b>\x1b"; print_string __FILE__'
for folder in 'with space' "q'u\"ote\$(touch injected)" 'été' $'latin\xe9' -dash @at; do
    mkdir -- "$folder"
    printf '%b\n' "$program" >"./$folder/main.ml"
    inlayc -g -S -inlining-report -o "$folder/main" -- "$folder/main.ml"
    prints $'caf\xe9 <b>\x1b'"$folder/main.ml" "./$folder/main"
    cc -c "./$folder/main.s" -o reassembled.o
    exits 0 jq -r 'select(.type == "source").text' "./$folder/main.inlay.jsonl"
    contains stdout 'caf\xe9 <b>'
done
[[ ! -e injected ]]

echo 'let () = print_string "odd"' >'-a b.ml'
exits 0 inlayc - '-a b.ml' -o odd
contains stderr 'Warning 24'
prints odd ./odd

printf 'let s = "\033[2J" + 1\n' >escape.ml
refuses '"\x1b[2J"' inlayc -c escape.ml
lacks stderr $'\033'

printf '\357\273\277let s = "a\\\r\n   b"\r\n(* \303\251 \351 *)\r\nlet () = print_string s; print_int __LINE__\r\n' >crlf.ml
inlayc crlf.ml -o crlf
prints ab4 ./crlf

# The command that a diff suggests can be pasted into a shell.
name='-a $(touch pasted).ml'
for inline in always never; do
    mkdir "$inline build"
    echo "let[@inline $inline] f x = x + 1 let g x = f x * 2" >"$inline build/$name"
    (cd "$inline build" && inlayc -c -w -a -inlining-report -- "$name")
done
exits 0 bash -c "$(inlay diff 'always build' 'never build' | sed -n 's/^Next: //p')"
contains stdout 'inline never'
[[ ! -e pasted ]]
