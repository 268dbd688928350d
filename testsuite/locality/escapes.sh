# shellcheck shell=bash
# Each way of escaping is an error that names it.
rejections 'type cell = { mutable held : string; global_ kept : string; seen : string }
type box = Box of global_ string | Open of string
let make n = exclave_ stack_ (n, n)
let use (local_ _) = ()
let sink = ref ""' <<'END'
it is returned from the function => let f n = let p = make n in p
it is returned from the function => let f (local_ s) = Some s
it is returned from the function => let f n = try make n with Exit -> (n, n)
it is returned from the function => let f n = make n [@nontail]
says that its result is global => let f : local_ string -> string = fun s -> s
says that its result is global => let f : int -> int * int = fun n -> make n
says that its result is global => let f : int -> int * int = fun n -> exclave_ (n, n)
argument of a tail call => let f n = use (make n)
argument of a tail call => let f n = true && (fun (local_ _) -> true) (make n)
function of a tail call => let f n = let local_ g () = n in g ()
stored in a mutable field => let f (local_ s) c = c.held <- s
stored in a mutable field => let f (local_ s) = use (ref s); ()
stored in a global_ field => let f (local_ s) = use (Box s); ()
stored in an array => let f (local_ s) = use [| s |]; ()
stored in an array => let f (local_ s) a = a.(0) <- (s : string)
raised as an exception => let f (local_ s) = raise (Failure s)
The local value seen escapes => let f (local_ { seen; _ }) = sink := seen
The local value s escapes => let f (local_ b) = match b with Box s | Open s -> sink := s
The local value s escapes => let f (local_ a) b = match (b, a) with _, s -> sink := s
This local value escapes => let f (local_ c) = sink := c.seen
The local value c escapes => let f (local_ c) = { c with held = "" }
This local value escapes => let f (local_ p) = sink := (local_ "")
The local result of this call escapes => let f (local_ p) = sink := fst p
becomes part of a module => let p = make 1
becomes part of a module => let local_ p = (1, 2)
becomes part of a module => let f (local_ s : string) = let module M = struct let t = s end in ()
cannot be used inside a functor => let f (local_ s : string) = let module F () = struct let () = use s end in ()
cannot be used inside a class => let f (local_ s : string) = let module M = struct class c () = let () = use s in object end end in ()
cannot be used inside a module or an object => let f (local_ s : string) = object method m = s end
cannot be used inside a lazy => let f (local_ s : string) = use (lazy s); ()
cannot be used inside a probe => let f (local_ s : string) = [%probe "p" (use s)]
captured by a closure that escapes => let f (local_ s : string) = List.iter (fun _ -> use s) []
partial application holds a local => let g ~a ~(local_ b) = use b let f (local_ s : string) = List.hd [ g ~b:s ]
The local result of this call escapes => let g (local_ a) b = use a let f (local_ s : string) = List.iter (g s) []
A partial application of this function => let f : local_ string -> (int -> int) = fun s n -> n
expected to take a global one => let f : string -> unit = fun (local_ s) -> ()
declared global => let f (local_ s : string) = let t @ global = s in ()
not a function => let f (local_ s : string) = let rec l = s :: l in ()
default value => let f (local_ s : string) ?(t = s) () = ()
already freed its region => let f () = for i = 1 to 2 do let p = make i in exclave_ use p done
must be in the tail position => let f n = try exclave_ make n with Exit -> (n, n)
not an allocation => let f x = use (stack_ x); ()
This stack allocation escapes => let f n = stack_ (n, n)
does not match its signature => module M : sig val f : int -> int * int end = struct let f = make end
does not match its signature => module M : sig val f : local_ string -> unit end = struct let f s = sink := s end
is not a subtype of => let f = (make : int -> local_ int * int :> int -> int * int)
does not match its signature => module M : sig val f : local_ string * int -> string end = struct external f : 'a * 'b -> 'a = "%field0" end
letters, digits and underscores => let f () = [%probe "a b" ()]
END

rejections 'let use (local_ _) = ()
let keep x = ignore (Sys.opaque_identity (ref x))
type keeps = string -> unit and borrows = local_ string -> unit' <<'END'
declared global => let f (local_ s : string) = use (s : _ @ global); ()
declared global => let f (local_ s : string) : string @ global = s
declared global => let f n = use (stack_ ((n, n) : _ @ global)); ()
This result is declared local => let f : int -> int * int = fun n @ local -> (n, n)
This local value escapes => let f (s : string) = (s : string @ local)
captured by a closure that escapes => let adder (local_ r) = fun n -> !r + n
The local value odd escapes => let f () = let rec even = stack_ (fun n -> n = 0 || odd (n - 1)) and odd n = even (n - 1) in keep odd
The local value b escapes => let f c s (local_ p : string * string) = let _, b = if c then (s, s) else p in keep b
The local result of this call escapes => external cell : 'a -> 'a ref @ local = "%makemutable" let f () = keep (cell 1)
parameter of a class cannot be local => class c (local_ s : string) = object method m = s end
does not match its signature => module F (X : sig val f : keeps list end) : sig val f : borrows list end = X
does not match its signature => module F (X : sig val f : borrows * borrows ref end) : sig val f : keeps * keeps ref end = X
does not match its signature => module F (X : sig val f : (string -> unit as 'a) -> 'a end) : sig val f : (local_ string -> unit as 'a) -> 'a end = X
not the same external => module M : sig external f : (string [@local_opt]) -> int = "c" end = struct external f : string -> int = "c" end
external f : string -> local_ string = "c" => module M : sig external f : string -> string = "c" end = struct external f : string -> local_ string = "c" end
END
