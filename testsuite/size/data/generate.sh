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
long_string)
    echo 'let text = "\' && each 'A line of fifty bytes, its end included, in all.\\t\\n\\'
    echo '" let () = print_int (String.length (unknown text) / 50)' ;;
concatenation)
    echo 'let text x =' && each 'x ^'
    echo '"" let () = print_int (String.length (text (unknown "a")))' ;;
format)
    printf 'let text = Printf.sprintf "' && each '%d' | tr -d '\n' && echo '"' && each 1
    echo 'let () = print_int (String.length text)' ;;
float_array)
    echo 'let items = [|' && each '#.5;'
    echo '|] let () = print_int (Array.length (unknown items))' ;;
function_table)
    echo 'let table = [' && each '("key #", fun x -> x + #);'
    echo "] let () = print_int (List.assoc \"key $size\" table 0)" ;;
cons_chain)
    echo 'let items x =' && each '(x + #) ::'
    echo '[] let () = print_int (List.length (items (unknown 0)))' ;;
pipeline)
    echo 'let run x = x' && each '|> (fun x# -> unknown x# + 1)'
    echo 'let () = print_int (run 0)' ;;
binds)
    echo 'let ( let* ) = Option.bind let run x0 =' && each 'let* x# = unknown (Some (x~ + 1)) in'
    echo "Some x$size let () = print_int (Option.get (run 0))" ;;
simultaneous_bindings)
    echo 'let run x = let x0 = x' && each 'and x# = unknown (x + #)'
    echo "in x$size let () = print_int (run 0)" ;;
references)
    echo 'let run n =' && each 'let r# = ref 0 in' && echo 'for i = 1 to n do'
    each 'if unknown true then r# := !r# + i;' && echo 'done; 0' && each '+ !r#'
    echo 'let () = print_int (run (unknown 1))' ;;
loops)
    echo 'let run a = let count = ref 0 in'
    each 'for i = 0 to Array.length a - 1 do count := !count + a.(i) done;'
    echo '!count let () = print_int (run (unknown [| 1 |]))' ;;
inlined_calls)
    echo 'let step x = if x land 1 = 0 then x + 1 else unknown x + 1 let run x0 ='
    each 'let x# = step x~ in'
    echo "x$size let () = print_int (run (unknown 0))" ;;
iterators)
    echo 'let run items = let count = ref 0 in'
    each 'List.iter (fun x -> count := !count + x) items;'
    echo '!count let () = print_int (run (unknown [ 1 ]))' ;;
wrappers)
    echo 'let f0 x = unknown x' && each 'let f# x = f~ (x + 1)'
    echo "let () = print_int (f$size 0)" ;;
wide_closure)
    echo 'let make one =' && each 'let x# = unknown one in'
    echo 'unknown (fun () -> 0' && each '+ x#'
    echo ') let () = print_int (make 1 ())' ;;
parameters)
    echo 'let[@inline never] add' && each 'x#' && echo '= 0' && each '+ x#'
    echo 'let () = print_int (add' && each 1 && echo ')' ;;
optional_parameters)
    echo 'let add' && each '?(x# = 1)' && echo '() = 0' && each '+ x#'
    echo 'let () = print_int (add ?x1:(unknown None) ())' ;;
tuple)
    echo 'let make x = (x' && each ', x + #' && echo ') let (_' && each ', x#'
    echo ") = unknown (make (unknown 0)) let () = print_int x$size" ;;
record_pattern)
    echo 'type t = {' && each 'f# : int;' && echo '} let make x = {' && each 'f# = x;'
    echo '} let sum {' && each 'f#;' && echo '} = 0' && each '+ f#'
    echo 'let () = print_int (sum (unknown { (make (unknown 1)) with f1 = 1 }))' ;;
accessors)
    echo 'type t = {' && each 'mutable f# : int;' && echo '}'
    each 'let get# r = r.f# let set# r x = r.f# <- x'
    echo 'let r = {' && each 'f# = #;'
    echo "} let () = print_int (get$size (unknown r))" ;;
constructor_pairs)
    echo 'type t =' && each '| C#'
    echo 'let same a b = match a, b with' && each '| C#, C# -> #'
    echo "| _ -> 0 let () = print_int (same (unknown C$size) (unknown C$size))" ;;
constructor_table)
    echo 'type t =' && each '| C#' && each 'let is# = function C# -> # | _ -> 0'
    echo "let () = print_int (is$size (unknown C$size))" ;;
tag_table)
    echo 'type t = [' && each '| `T# of int'
    echo '] let make : int -> t = function' && each '| # -> `T# #' && echo '| _ -> raise Exit'
    echo 'let find : t -> int = function' && each '| `T# n -> n'
    echo "let () = print_int (find (make (unknown $size)))" ;;
tag_list)
    echo 'let items = [' && each '`T#;'
    echo '] let () = print_int (List.length items)' ;;
list_pattern)
    echo 'let last = function [' && each 'x#;'
    echo "] -> x$size | _ -> 0 let () = print_int (last (List.init $size succ))" ;;
recursive_types)
    echo 'type t0 = A0' && each 'and t# = A# | B# of t~ * t1 list'
    echo "let () = print_int (match unknown A$size with A$size -> $size | _ -> 0)" ;;
abbreviations)
    echo 'type t0 = int' && each 'type t# = t~'
    echo "let () = print_int (unknown $size : t$size)" ;;
state_machine)
    echo "let rec f0 n = if n < 0 then f$size n else n"
    each 'and f# n = match unknown n with -1 -> f1 0 | -2 -> f# 0 | _ -> f~ (n + 1)'
    echo "let () = print_int (f$size (unknown 0))" ;;
local_recursive_group)
    echo 'let run one = let rec f0 n = n' && each 'and f# n = if n < 0 then 0 else one + f~ n'
    echo "in f$size 0 let () = print_int (run (unknown 1))" ;;
recursive_values)
    echo "type t = { id : int; next : t } let rec v0 = { id = 0; next = v$size }"
    each 'and v# = { id = #; next = v~ }'
    echo 'let () = print_int (unknown v0).next.id' ;;
functor_applications)
    echo 'module F (X : sig val x : int end) = struct type t = T let x = X.x + 1 end'
    echo 'module M0 = struct let x = unknown 0 end' && each 'module M# = F (M~)'
    echo "let () = print_int M$size.x" ;;
wide_functor)
    echo 'module F (X : sig val x : int end) = struct let f0 () = X.x'
    each 'let f# () = 1 + unknown f~ ()'
    echo "end module M = F (struct let x = unknown 0 end) let () = print_int (M.f$size ())" ;;
included_module)
    echo 'module M = struct' && each 'let x# = unknown #'
    echo "end module N = struct include M end include N let () = print_int x$size" ;;
opens)
    each 'module M# = struct let x# = # end open M#'
    echo "let () = print_int (x1 * x$size)" ;;
methods)
    echo 'class c = object (self) method m0 = 0' && each 'method m# = self@m~ + 1' | tr @ '#'
    echo "end let () = print_int (new c)#m$size" ;;
classes)
    each 'class c# x = object val v = x method get = v + # end'
    echo "let () = print_int (new c$size 0)#get" ;;
nested_conditions)
    echo 'let run x =' && each '(if unknown x <> # then 1 +' && echo 0 && each 'else 0)'
    echo 'let () = print_int (run 0)' ;;
nested_bindings)
    echo 'let run x =' && each 'let x# =' && echo 'unknown x' && each 'in unknown x# + 1' | tac
    echo 'let () = print_int (run 0)' ;;
nested_definitions)
    echo 'let run x0 =' && each 'let f# x# =' && echo "x$size" && each 'in f# (x~ + 1)' | tac
    echo 'let () = print_int (run (unknown 0))' ;;
nested_lists)
    echo 'let n =' && each '[' && echo 'unknown 0' && each ']'
    echo "let () = ignore (unknown n); print_int $size" ;;
nested_records)
    echo 'type t = { next : t option; id : int } let make x =' && each '{ id = x + #; next = Some' | tac
    echo '{ id = x; next = None }' && each '}'
    echo 'let () = print_int (make (unknown 0)).id' ;;
nested_patterns)
    echo 'type t = Z | S of t let rec make n = if n = 0 then Z else S (make (n - 1))'
    echo 'let depth = function' && each 'S (' && echo Z && each ')'
    echo "-> $size | _ -> 0 let () = print_int (depth (make $size))" ;;
nested_types)
    echo 'let none : int' && each option
    echo "= None let () = print_int (if unknown none = None then $size else 0)" ;;
nested_lazy)
    echo 'let run x =' && each '1 + Lazy.force (lazy (' && echo x && each '))'
    echo 'let () = print_int (run (unknown 0))' ;;
nested_applications)
    echo 'module F (X : sig val x : int end) = struct let x = X.x + 1 end module M ='
    each 'F (' && echo 'struct let x = unknown 0 end' && each ')'
    echo 'let () = print_int M.x' ;;
nested_signatures)
    echo 'module type S =' && each 'sig type t# module M :' && echo 'sig end' && each end
    echo "let () = print_int $size" ;;
*) exit 2 ;;
esac
