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
