#!/usr/bin/env bash
# Prints a large program of the shape that code generators write. Run, it prints its size.
#
# usage: generate.sh SHAPE SIZE
set -eu
size=$2

# Prints the template once for each number from 1 to the size; # is the number, ~ the one before.
each() {
    awk -v size="$size" -v template="$1" 'BEGIN {
        parts = split(template, part, /[#~]/)
        for (i = 1; i <= size; i++) {
            at = 0
            for (p = 1; p < parts; p++) {
                at += length(part[p]) + 1
                printf "%s%d", part[p], substr(template, at, 1) == "#" ? i : i - 1
            }
            print part[parts]
        } }'
}

unknown='let[@inline never] unknown x = Sys.opaque_identity x'
echo "$unknown"
case $1 in
functions)
    echo 'let f0 x = x'
    each 'let f# x = if x < 0 then unknown (x - #) else 1 + f~ x'
    echo "let () = print_int (f$size 0)" ;;
values)
    echo 'let x0 = unknown 0'
    each 'let x# = unknown (x~ + 1)'
    echo "let () = print_int x$size" ;;
bindings)
    echo 'let run x0 ='
    each 'let x# = unknown (x~ + 1) in'
    echo "x$size let () = print_int (run (unknown 0))" ;;
live_bindings)
    echo 'let run one ='
    each 'let x# = unknown one in'
    echo 'let sum = 0 in' && each 'let sum = sum + x# in'
    echo 'sum let () = print_int (run (unknown 1))' ;;
local_functions)
    echo 'let run x0 ='
    each 'let f# y = y + x~ in let x# = unknown f# 1 in'
    echo "x$size let () = print_int (run (unknown 0))" ;;
statements)
    echo 'let run count ='
    each 'if unknown # > 0 then incr count;'
    echo '!count let () = print_int (run (ref 0))' ;;
handlers)
    echo 'let run () = let count = ref 0 in'
    each '(try count := unknown !count + 1 with Failure _ -> count := #);'
    echo '!count let () = print_int (run ())' ;;
list)
    echo 'let items = [' && each '(#, "item #");'
    echo '] let () = print_int (List.length items)' ;;
computed_list)
    echo 'let items () = [' && each 'unknown #;'
    echo '] let () = print_int (List.length (items ()))' ;;
array)
    echo 'let items = [|' && each 'Some #;'
    echo '|] let () = print_int (Array.length items)' ;;
computed_array)
    echo 'let items () = [|' && each 'unknown #;'
    echo '|] let () = print_int (Array.length (items ()))' ;;
integer_match)
    echo 'let find = function' && each '| #7 -> unknown #'
    echo "| _ -> 0 let () = print_int (find (unknown ${size}7))" ;;
string_match)
    echo 'let find = function' && each '| "key #" -> unknown #'
    echo "| _ -> 0 let () = print_int (find (unknown \"key $size\"))" ;;
constructor_match)
    echo 'type t =' && each '| C#'
    echo 'let find = function' && each '| C# -> unknown #'
    echo "let () = print_int (find (unknown C$size))" ;;
pair_match)
    echo 'let find = function' && each '| (~, Some #) -> unknown #'
    echo "| _ -> 0 let () = print_int (find (unknown ($size - 1, Some $size)))" ;;
crossed_match)
    echo 'let find = function' && each '| #, _ -> unknown # | _, # -> unknown 0'
    echo "| _ -> 0 let () = print_int (find (unknown ($size, 0)))" ;;
tag_match)
    echo 'let find = function' && each '| `T# -> unknown #'
    echo "let () = print_int (find (unknown \`T$size))" ;;
guarded_match)
    echo 'let find = function' && each '| Some n when unknown n = # -> #'
    echo "| _ -> 0 let () = print_int (find (unknown (Some $size)))" ;;
conditions)
    echo 'let find n =' && each 'if n = # then unknown # else'
    echo "0 let () = print_int (find (unknown $size))" ;;
record)
    echo 'type t = {' && each 'f# : int;'
    echo '} let r = {' && each 'f# = #;'
    echo "} let () = print_int (unknown r).f$size" ;;
types)
    echo 'type t0 = A0 let depth0 A0 = 0'
    each 'type t# = A# | B# of t~ let depth# = function A# -> # | B# _ -> 0'
    echo "let () = print_int (depth$size A$size)" ;;
modules)
    echo 'module M0 = struct let x = unknown 0 end'
    each 'module M# = struct let x = M~.x + 1 end'
    echo "let () = print_int M$size.x" ;;
recursive_group)
    echo 'let rec f0 n = n' && each 'and f# n = if n < 0 then 0 else f~ (n + 1)'
    echo "let () = print_int (f$size (unknown 0))" ;;
doubling)
    echo 'let[@inline always] f0 x = x + 1'
    each 'let[@inline always] f# x = f~ (f~ x)'
    echo "let () = print_int (if unknown false then f$size (unknown 0) else $size)" ;;
nested_calls)
    echo 'let run x =' && each 'unknown (1 +' && echo x && each ')'
    echo 'let () = print_int (run (unknown 0))' ;;
nested_functions)
    echo 'let run x0 =' && each 'unknown (fun x# ->' && echo "x$size" && each ') (x~ + 1)' | tac
    echo 'let () = print_int (run (unknown 0))' ;;
nested_matches)
    echo 'let run x0 =' && each '(match unknown (Some (x~ + 1)) with None -> 0 | Some x# ->'
    echo "x$size" && each ')'
    echo 'let () = print_int (run (unknown 0))' ;;
nested_modules)
    each 'module M = struct let x# = unknown #' && echo "let () = print_int x$size" && each end ;;
nested_constructors)
    echo 'type t = Z | S of t let rec depth = function Z -> 0 | S n -> 1 + depth n'
    echo 'let n =' && each 'S (' && echo Z && each ')'
    echo 'let () = print_int (depth n)' ;;
nested_tuples)
    echo 'let n =' && each '(#,' && echo 0 && each ')'
    echo "let () = ignore (unknown n); print_int $size" ;;
nested_loops)
    echo 'let run n = let count = ref 0 in' && each 'for _ = 1 to n do incr count;' && each 'done;'
    echo '!count let () = print_int (run (unknown 1))' ;;
nested_handlers)
    echo 'let run x =' && each '(try 1 +' && echo 'unknown x' && each 'with Exit -> #)'
    echo 'let () = print_int (run 0)' ;;
sum)
    echo 'let run x = 0' && each '+ unknown x'
    echo 'let () = print_int (run 1)' ;;
alternatives)
    echo 'let find = function' && each '| #3'
    echo "-> $size | _ -> 0 let () = print_int (find (unknown 13))" ;;
conjunction)
    echo 'let all x = true' && each '&& unknown x <> #'
    echo "let () = print_int (if all 0 then $size else 0)" ;;
statements_at_top)
    echo 'let count = ref 0' && each 'let () = count := unknown !count + 1'
    echo 'let () = print_int !count' ;;
signature)
    echo 'module M : sig' && each 'type t# val x# : int'
    echo 'end = struct' && each 'type t# = int let x# = #'
    echo "end let () = print_int M.x$size" ;;
exceptions)
    each 'exception E# of int'
    echo 'let find = function' && each '| E# n -> n + #'
    echo "| _ -> 0 let () = print_int (find (unknown (E$size 0)))" ;;
*) exit 2 ;;
esac
