# Signatures, constraints, functors, packages and recursive modules.
# shellcheck source=testsuite/modules/data/verdicts.sh
. "$ROOT/testsuite/modules/data/verdicts.sh"

rejected 'value x is required' 'module M : sig val x : int end = struct end'
rejected 'In module N' 'module M : sig module N : sig val x : int end end =
struct module N = struct let x = "" end end'
rejected 'private type would be revealed' 'module M : sig type t = A end = struct type t = private A end'
rejected 'mutable in only one' 'module M : sig type t = { x : int } end =
struct type t = { mutable x : int } end'
rejected 'unboxed floats' 'module M : sig type f type t = { x : f } end =
struct type f = float type t = { x : f } end'
rejected 'variances differ' "module M : sig type +'a t end = struct type 'a t = 'a ref end"
accepted "module Id (X : sig type 'a t end) = X
module M : sig type 'a t = private 'a array end = Id (struct type 'a t = 'a array end)"
rejected 'Did you mean length' 'let _ = List.lenght'

# A weak variable that a functor's parameter decides keeps its meaning afterwards.
accepted 'module A = struct type t = int * int let seen = ref [] end
module F (X : sig type t val seen : t list ref end) = struct end
module B = F (A)
let () = A.seen := [ (1, 2) ]'
rejected 'not included in' 'module Fresh () = struct type t = A let all = ref [] end
module Needs (F : functor () -> sig type t val all : t list ref end) = struct end
module M = Needs (Fresh)'
rejected 'cannot be generalised' 'module M = struct let r = ref [] end'

shapes='module type S = sig type t = Dot of int module M : sig type u end val f : t -> M.u end'
inferred "$shapes module type T = S with type M.u := char" 'module M : sig end val f : t -> char'
rejected 'has no type v' "$shapes module type T = S with type v = int"
rejected 'does not repeat' "$shapes type other = Dot of bool module type T = S with type t = other"
accepted "type 'a t constraint 'a = 'b list
module type S = sig type 'a u constraint 'a = 'b list end with type 'a u := 'a t"
inferred 'module type S = sig type t := int list val x : t end' 'sig val x : int list end'

accepted 'module A = struct module B = struct type t end end
module Alias = A
module C : module type of Alias.B = A.B
let same (x : C.t) : A.B.t = x'
accepted 'module A = struct module B = struct end end
module M : sig module type S = sig module B = A.B end end =
struct module type S = module type of struct include A end end'
twins='module E = struct end module F = struct end
module A = struct module B = E end module C = struct module B = F end'
rejected 'not included in' "$twins module D : module type of A = C"
accepted "$twins module D : module type of A [@remove_aliases] = C"

rejected 'no valid type here' 'open struct type t = A end let x = A'
inferred 'open struct type t = int end let x : t = 1' 'val x : int'
rejected 'name for its argument' 'module F (X : sig type t end) = struct let f (x : X.t) = x end
module M = F (struct type t = A end)'
rejected 'fresh types' 'module type S = sig type t end
module F (X : sig val m : (module S) end) = (val X.m)'
rejected 'only applies to ()' 'module F () = struct end module M = F (List)'
accepted 'module M = struct type t = < a : int; b : int > let x : t = assert false end
module F (X : sig type t = private < a : int; .. > val x : t end) =
struct let x : < a : int; .. > = X.x end
module N = F (M)
let _ = N.x = M.x'

accepted "module type S = sig type t end module type Ints = sig type t = int end
let f (x : (module S with type t = 'a)) = (x : (module Ints))"
rejected 'local to it' "module type S = sig type t end
let m = (module struct type t = A end : S with type t = 'a)"

rejected 'is cyclic' 'module rec A : sig type t = B.t end = A and B : sig type t = A.t end = B'
rejected 'is cyclic' 'module type T = sig type t end
module Fix (F : T -> T) = struct module rec R : (T with type t = F(R).t) = F (R) end
module Id (X : T) = X
module Loop = Fix (Id)'
accepted 'module rec A : sig module rec B : sig type t end end =
struct module rec B : sig type t = A.B.t end = struct type t = Leaf end end'
rejected 'does not repeat' 'module F (X : sig type t end) =
struct type x = X.t type y = X.t type t = E of x type u = t = E of y end
module A = F (struct type t end) module type S = module type of A
module rec M : (S with type x = int and type y = bool) = M'
