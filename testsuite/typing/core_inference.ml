(* The types that expressions and patterns are given. *)
let retyped = function Ok n -> Ok (n + 1 > 0) | Error _ as e -> e
(* signature: val retyped : (int, 'a) result -> (bool, 'a) result *)
let matched = match [] with empty -> (1 :: empty, "" :: empty)
(* signature: val matched : int list * string list *)
let covariant = List.rev []
(* signature: val covariant : 'a list *)
let closed = function `A n -> n | `B -> 0
(* signature: val closed : [< `A of int | `B ] -> int *)
let opened = function `A n -> n | _ -> 0
(* signature: val opened : [> `A of int ] -> int *)
type small = [ `A | `B ]
let narrowed = function #small as tag -> Some tag | `C -> None
(* signature: val narrowed : [< `A | `B | `C ] -> [> `A | `B ] option *)
let rec commutes ~a ~b = if a then commutes ~b:1 ~a:false else b
(* signature: val commutes : a:bool -> b:int -> int *)
let omitted = commutes ~b:1
(* signature: val omitted : a:bool -> int *)
type 'a nested = Flat of 'a | Nest of ('a * 'a) nested
let rec depth : 'a. 'a nested -> int = function Flat _ -> 0 | Nest inner -> 1 + depth inner
(* signature: val depth : 'a nested -> int *)
let wildcards : type a. a -> _ -> a * _ = fun a b -> (a, b)
(* signature: val wildcards : 'a -> 'b -> 'a * 'b *)
type 'a phantom = int
let phantom : 'a. int -> 'a phantom = fun n -> n
type polymorphic = { id : 'a. 'a -> 'a }
let both { id } = (id 1, id "")
(* signature: val both : polymorphic -> int * string *)
type _ term = Int : int -> int term | Pair : 'a term * 'b term -> ('a * 'b) term
let rec eval : type a. a term -> a = function Int n -> n | Pair (a, b) -> (eval a, eval b)
(* signature: val eval : 'a term -> 'a *)
type packed = Packed : 'a term * 'a -> packed
let repack (Packed (type a) (term, _ : a term * a)) = Packed (term, (eval term : a))
type (_, _) equal = Refl : ('a, 'a) equal
let cast (type a b) (proof : (a, b) equal) (a : a) : b = let Refl = proof in a
(* signature: val cast : ('a, 'b) equal -> 'a -> 'b *)
let refuted : (int, string) equal option -> int = function None -> 0 | Some _ -> .
let tag_refuted = function `Only (_ : (int, string) equal) -> .
module type Show = sig type t val show : t -> string end
let show (type a) (module S : Show with type t = a) = S.show
(* signature: val show : (module Show with type t = 'a) -> 'a -> string *)
let opened_handler f = match f () with Arg.(Set _ | exception Bad _) -> 0 | _ -> 1
(* signature: val opened_handler : (unit -> Arg.spec) -> int *)
let starred () = Printf.sprintf "%*.*f %a %(%d%)"
(* signature: val starred : unit -> int -> int -> float -> (unit -> 'a -> string) -> 'a -> *)
let rec aliased_left : type a. (a list as 'stack) -> 'stack -> int = fun a _ -> aliased_right a a
and aliased_right : type a. (a list as 'stack) -> 'stack -> int = fun a b -> List.length (a @ b)
(* signature: val aliased_right : 'a list -> 'a list -> int *)
let general_first () = { id = Obj.magic succ }
(* signature: val general_first : unit -> polymorphic *)
