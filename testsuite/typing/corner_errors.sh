# Rare programs that would go wrong if they were accepted.
rejections 'type empty = |
type _ open_type = ..
module type Value = sig val n : int end
module type Type = sig type t end' <<'END'
could not be refuted => let f : (int, empty lazy_t) result -> int = function Ok n -> n | Error (lazy _) -> .
not allowed as right-hand side => let n = let rec (module M : Value) = (module struct let n = M.n + 1 end) in M.n
is not included in => let r = ref None module M : sig val put : [< `A | `B ] -> unit end = struct let put x = match x with `A | `B -> r := Some x end
is not included in => module M : sig type t = private [> `A ] end = struct type t = private [ `A ] end
does not have this variance => type +'a open_type += Sink of ('a -> unit)
Only a whole argument or result => external f : int -> float [@unboxed] = "f" "g"
Only a whole argument or result => external f : int -> (float [@unboxed]) * float = "f" "g"
Only the name of a type => module type S = sig type t := A end
cannot be substituted away => module type S = sig type 'a t := [< `A ] as 'a end
is not among those listed => module type S = sig val f : 'a. 'a -> 'b end
cannot be generalised => module type S = sig val f : 'a. (int as 'a) end
has type int => module Fix (F : Type -> Type) = struct module rec X : (Type with type t = F(X).t) = F (X) end module Use (F : Type -> Type) = struct let f (_ : Fix(F).X.t) = () end module Id (T : Type) = T module M = Use (Id) let () = M.f 1
does not match its definition => module type S = sig type 'a t = 'a constraint 'a = < m : r > and r = < m : r > t end module type T = S with type 'a t = 'b constraint 'a = < m : 'b >
END
