# Each of these would let a program cast a value to any type, or leave a name that means nothing.
rejections 'type (_, _) eq = Refl : ('\''a, '\''a) eq
module type Type = sig type t end
module Id (X : Type) = struct type t = X.t end
module Hidden : sig type '\''a t constraint '\''a = unit -> _ end = struct type '\''a t = '\''b constraint '\''a = unit -> '\''b end' <<'END'
universal variable => type a = < m : 'b. 'b * ('b * < m : 'c. 'c * 'r > as 'r) > type b = < m : 'a. 'a * ('a * 'r) > as 'r let f (x : a) : b = x
is not included in => module M : sig type t = < m : 'b. 'b * ('b * < m : 'c. 'c * 'r > as 'r) > end = struct type t = < m : 'a. 'a * ('a * 'r) > as 'r end
universal variable => let f (x : < m : 'a. [< `A of 'a & int | `B ] >) = (x : < m : 'a. [< `A of int | `B ] >)
was expected of type (a, t) eq => module F (X : sig type 'a t constraint 'a = [ `R of 'b ] end) = struct type t = [ `R of 'a ] X.t as 'a let f : type a. (a, [ `R of a ] X.t) eq -> (a, t) eq = fun Refl -> Refl end
injective => module rec R : sig type !'a t = [ `A of 'a S.t ] end = R and S : sig type !'a t = 'a R.t end = S
both floats and other values => type _ s = S : (unit -> 'a) Hidden.t -> 'a option s [@@unboxed] type t = T : _ s -> t [@@unboxed]
cannot unpack a module => class c (module M : Type) = object end
more existential types => let f : type a. (a, int) eq option -> unit = function Some (type b) (_ : _ eq) -> () | None -> ()
leaves undefined: a => class c = (fun (_ : 's -> unit) -> object (_ : 's) end) (fun (_ : < a : int; .. >) -> ())
has an alias => module type S = sig module M : Type module A = M end with type M.t := int
functor => module type S = sig module M : Type type u = Id(M).t end with type M.t := int
only another name can replace it => module type S = sig module M : sig module type T val x : (module T) end end with module type M.T := sig end
does not match its definition => module M = struct module I = Int type t = Id(I).t end module Other = struct include Int end module type S = module type of M [@remove_aliases] with module I := Other
both "noalloc" and the attribute => external f : int -> int = "f" "noalloc" [@@noalloc]
both "float" and the attribute => external f : (float [@unboxed]) -> float = "f" "g" "float"
END

echo "module F (X : sig type 'a t end) = struct type r = 'r X.t as 'r end" >cyclic.ml
refuses 'occurs inside' inlayc -rectypes -c cyclic.ml
