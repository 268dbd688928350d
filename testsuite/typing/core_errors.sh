# shellcheck shell=bash
# Each rule of expressions and patterns rejects what breaks it, and says why.
rejections 'type point = { x : int; y : int }
type other = { z : int }
type _ tag = Int : int tag | Bool : bool tag
type packed = Packed : _ -> packed
type inline = Inline of { n : int }
type poly = { id : '\''a. '\''a -> '\''a }' <<'END'
has type string but an expression was expected of type int => let _ = 1 + ""
in the condition of an if-statement => let _ = if 1 then ()
conditional with no else branch => let _ = if true then 1
in a when-guard => let f = function n when n + 1 -> 0
This is not a function => let _ = 1 2
applied to too many arguments => let _ = succ 1 2
cannot be applied with label ~b => let f ~a = a + 1 let _ = f ~b:1
should not be a function => let n : int = fun x -> x
expects too many arguments => let f : int -> int = fun a b -> a
first argument is labelled ~a => let f : int -> int = fun ~a -> a
expects 1 argument(s) => let _ = Some
mixed here with fields => let _ = { x = 1; z = 2 }
defined several times => let f { x; x = _ } = x
There is no field z => let f (p : point) = p.z
inlined record could escape => let f (Inline r) = r
This pattern matches values of type string => let f = function 1 -> 0 | "" -> 1
bound several times => let f (a, a) = a
bound several times => let a = 1 and a = 2
Variable b must occur on both sides => let f = function (_, None) | (_, Some b) -> 0
left-hand side of this or-pattern => let f = function (a, "") | (1, a) -> 0
Only character intervals => let f = function 1 .. 2 -> 0
Exception patterns are not allowed => let f = function exception Exit -> 0
match values => let _ = match 1 with exception Exit -> 0
Only variables are allowed => let rec a, b = (1, 2)
less general => let _ = { id = succ }
less general => let f : 'a. 'a list ref = ref []
less general => let f : 'a 'b. 'a -> 'b = fun x -> x
would escape its scope => let f (Packed x) = x
would escape its scope => let r = ref None let f (type a) (x : a) = r := Some x
would escape its scope => let _ = let module M = struct type t = A end in M.A
not allowed in toplevel bindings => let Packed x = Packed 1
values of type bool tag => let f = function Int -> 0 | Bool -> 1
is ambiguous => let f (type a) (t : a tag) (x : a) = match t with Int -> if true then x else 0
expected of type a => let f (type a) (t : a tag) : a = match t with Int | Bool -> 0
could not be refuted => let f (type a) (t : a tag) = match t with Int -> 0 | _ -> .
does not allow tag(s) `B => type _ w = W : ([< `A | `B ] as 'a) w let f : type a. a w -> a -> int = fun W -> (fun (g : [< `A ] -> int) -> g) (fun _ -> 0)
same hash value => let _ = [ `azdwbie; `c7diagq ]
not a polymorphic variant type => let f #point = 0
is not a subtype of => let f x = (x : [ `A | `B ] :> [ `A ])
cannot be inferred => let f (module M) = 0
invalid conversion "%y" => let _ = Printf.printf "%y"
unexpected end of format => let _ = Printf.printf "%(%d"
'_' is incompatible => let _ = Printf.printf "%_a"
END
