(* Rare forms that OCaml accepts. *)
module type Counter = sig val down : int -> string end

let counted =
  let rec (module M : Counter) =
    (module struct let down n = if n = 0 then "!" else string_of_int n ^ M.down (n - 1) end)
  in
  M.down 3

let () = print_endline counted
(* expect: 321! *)

type small = [ `A | `B ]
let subset : #small -> int = fun _ -> 1
let () = print_int (subset `B); print_newline ()
(* expect: 1 *)

let conjunctive : [< `Both of string & int | `None ] -> int = fun _ -> 2
let () = print_int (conjunctive `None); print_newline ()
(* expect: 2 *)

module type Listed = sig val first : 'a 'b. 'a -> 'b -> 'a end
module Listed : Listed = struct let first a _ = a end
let () = print_string (Listed.first "a" 1)
(* expect: a *)


(* The row of `show` is not generalised, and each application of the functor has its own `key`. *)
module type Keys = sig type key val describe : [< `Key of key | `None ] -> string end
module Shown (K : Keys) = struct let show = Fun.id K.describe end
module Closed (K : Keys) : sig val show : [ `Key of K.key | `None ] -> string end = Shown (K)
module Other (K : Keys) : sig val show : [ `Key of K.key | `None ] -> string end = Shown (K)

let conjunction_under_binder (x : < m : 'a. [< `One of 'a & int | `None ] >) =
  (x : < m : 'b. [< `One of 'b & int | `None ] >)

(* The application gives self a method, which is then virtual. *)
class virtual grown =
  ((fun (_ : 'self -> unit) -> object (_ : 'self) end) (fun (_ : < size : int; .. >) -> ())
    : object method virtual size : int end)

let () = Printf.printf "\n%d\n" (object inherit grown method size = 3 end)#size
(* expect: 3 *)

(* Each constraint mentions the other type, and the last definition ties the knot. *)
class type ['l, 'r] left = object method right : ('l, 'r) #right as 'r method up : ('l, 'r) left end
and ['l, 'r] right = object method left : ('l, 'r) #left as 'l method down : ('l, 'r) right end
class type ['r] own_left = object ('self) inherit ['self, 'r] left end
class type ['l] own_right = object ('self) inherit ['l, 'self] right end
type knot = 'r own_left own_right as 'r

module Shown_type (X : sig type t end) = struct type t = X.t list end
module type Keeps_argument = sig
  module M : sig type t type extra end
  type set = Shown_type(M).t
end with type M.extra := int
