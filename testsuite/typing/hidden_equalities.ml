(* A case is missing exactly when some hidden equality could make its types equal. *)
type (_, _) eq = Same : ('a, 'a) eq | Other : ('a, 'b) eq

module Packed (A : sig module type T end) (B : sig module type T end) = struct
  let f : ((module A.T), (module B.T)) eq -> int = function Other -> 0 (* warning 8 here *)
end

(* Recursive modules can make a type that is its own list. *)
let recursive : ('a list, 'a) eq -> int = function Other -> 0 (* warning 8 here *)

module Hidden : sig type t type 'a maybe_phantom end = struct
  type t = int
  type 'a maybe_phantom = int
end

type 'result method_to = < m : 'c. 'c -> 'result >
type phantom = < m : 'c. 'c -> 'c Hidden.maybe_phantom >
let may_ignore : (phantom, 'a method_to) eq -> int = function Other -> 0 (* warning 8 here *)

(* No type from outside the method can mention its universal variable. *)
type identity = < m : 'c. 'c -> 'c >
let cannot : (identity, Hidden.t method_to) eq -> int = function Other -> 0 | _ -> .

module Wrapped = struct
  type first = C of identity
  type second = C of < m : 'c. 'c -> Hidden.t >
end
let nor_within : (Wrapped.first, Wrapped.second) eq -> int = function Other -> 0 | _ -> .
