# The sizes that docs/limits.md promises compile on a small stack, and deeper nesting is refused.
ulimit -s 8192
for case in types:30000 bindings:50000 list:100000 integer_match:10000 doubling:40 nested_calls:10000; do
    "$HERE/data/generate.sh" "${case%:*}" "${case#*:}" >main.ml
    inlayc -O3 main.ml -o main
    prints "${case#*:}" ./main
done

echo 'let next x = x' >unit0.ml
for ((i = 1; i <= 1000; i++)); do echo "let next x = 1 + Unit$((i - 1)).next x" >"unit$i.ml"; done
echo 'let () = print_int (Unit1000.next 0)' >main.ml
inlayc unit{0..1000}.ml main.ml -o main
prints 1000 ./main

# nested PREFIX OPENER MIDDLE CLOSER
nested() {
    awk -v prefix="$1" -v opener="$2" -v middle="$3" -v closer="$4" 'BEGIN {
        print prefix
        for (i = 0; i < 100000; i++) print opener
        print middle
        for (i = 0; i < 100000; i++) print closer }' >deep.ml
    refuses 'nested too deeply' inlayc -c deep.ml
    contains stderr 'File "deep.ml", line '
}
nested 'let x =' '(' 1 ')'
nested 'let x =' '[' 1 ']'
nested 'let x =' 'fun _ ->' 1 ''
nested 'let x =' '-' 1 ''
nested 'let' 'Some (' x ')'
nested 'type t =' '' int list
nested 'type t =' 'int ->' int ''
nested '' 'module M = struct' '' end
nested 'module M =' 'F (' X ')'
nested 'module type S =' 'sig module M :' S end
nested 'class c =' '(' d ')'
nested 'let x = 1' '[@a 1' '' ']'
