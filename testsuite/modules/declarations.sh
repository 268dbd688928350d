# Type, extension and external declarations that are refused, beside their legal neighbours.
# shellcheck source=testsuite/modules/data/verdicts.sh
. "$ROOT/testsuite/modules/data/verdicts.sh"

rejected 'is cyclic' 'type t = u list and u = t * int'
accepted 'type t = < next : t > and u = [ `Next of u ]'
accepted 'type t = t list' -rectypes
rejected 'is cyclic' "type 'a t type u = u t" -rectypes
rejected 'not regular' "type 'a t = [ \`Deeper of 'a list t ]"
rejected 'abbreviation itself' "type 'a t = < a : 'a; b : 'b > constraint 'a = 'b t"
rejected "'b is unbound" "type 'a t = A of 'b"
rejected 'unbound in this declaration' 'type t = [> `A ]'
rejected 'Two constructors are named A' 'type t = A | A'
rejected 'Two fields are named x' 'type t = { x : int; x : int }'
rejected 'occurs several times' "type ('a, 'a) t = int"
rejected 'expects 1 argument' 'type t = (int, int) list'
rejected 'defined twice' 'type t = A type t = B'
rejected 'at most 246' "type t = $(printf '| C%d of int ' {1..247})"

accepted "type 'a t = 'a option = None | Some of 'a"
rejected 'does not repeat' "type 'a t = 'a option = Some of 'a | None"
rejected 'marked immediate' 'type t = A of int [@@immediate]'
rejected 'cannot be unboxed' 'type t = A of int | B [@@unboxed]'
rejected 'both floats' "type t = Any : 'a -> t [@@unboxed]"
rejected 'both floats' "type 'a box type t = Any : 'a box -> t [@@unboxed]"
accepted "type t = Any : 'a array -> t [@@unboxed]"
same="type (_, _) same = Same : 'a -> ('a, 'a) same [@@unboxed]"
rejected 'both floats' "$same type t = Any : ('a, 'a) same -> t [@@unboxed]"
accepted "$same type t = Any : (int, 'a) same -> t [@@unboxed]"

rejected 'declared covariant' "type +'a t = 'a -> unit"
accepted "type -'a t = 'a -> unit"
rejected 'declared injective' "type !'a t = int"
accepted "type !'a t = 'b constraint 'a = < item : 'b >"
rejected 'cannot be deduced' "type 'a box type _ t = Open : 'a -> 'a box t"
accepted "type !'a box type _ t = Open : 'a -> 'a box t"
accepted "module rec A : sig type _ t = Open : 'a -> 'a A.box t type 'a box = Box of 'a end = A"

rejected 'not extensible' 'type t = A type t += B'
accepted 'module type S = sig type t = private .. type t += A end'
rejected 'cannot be extended' 'module M : sig type t = private .. end = struct type t = .. end
type M.t += A'
rejected 'does not extend' 'type t = .. type t += A exception E = A'

rejected 'must be a function' 'external x : int = "x"'
rejected 'Only int can be untagged' 'external f : (float [@untagged]) -> int = "f" "g"'
rejected 'second name' 'external f : (float [@unboxed]) -> int = "f"'

accepted 'module M : sig type t [@@immediate] end = struct type c = A | B type t = c end'
rejected 'not an immediate' 'module M : sig type t [@@immediate] end = struct type t = string end'
