# A unit hides the standard library's module of the same name, except from itself.
echo 'let size = Queue.length (Queue.create ()) + 41' >queue.ml
echo 'let () = print_int (Queue.size + Stdlib.Queue.length (Stdlib.Queue.create ()) + 1)' >main.ml
inlayc queue.ml main.ml -o main
prints 42 ./main

# Every kind of item survives its .cmi: each is checked against the same text in another unit.
cat >shapes.mli <<'END'
type (+'a, !'b) t
type point = private { mutable x : float; y : float }
type _ term = Int : int -> int term | Pair : { left : 'a term; right : 'b term } -> ('a * 'b) term
type tags = private [> `A of int | `B ]
type event = ..
type event += Click of int * int
exception Lost of { depth : int }
external root : (float[@unboxed]) -> (float[@unboxed]) = "caml_sqrt_float" "sqrt" [@@noalloc]
module type S = sig type u val fold : f:('a -> u -> 'a) -> ?seed:'a -> unit -> 'a end
module Make (X : S) () : S with type u = X.u
module L = List
val packed : (module S with type u = int) -> < all : 'a. 'a -> 'a; .. > -> unit
class virtual ['a] cell : 'a -> object ('s)
  val mutable item : 'a
  method private virtual log : unit
  method same : 's -> bool
end
val old : int [@@deprecated "Use young."]
END
inlayc -c shapes.mli
{ echo 'module Same : sig' && cat shapes.mli && echo 'end = Shapes let _ = Shapes.old'; } >same.ml
exits 0 inlayc -c same.ml
contains stderr 'Use young.'
exits 0 inlayc -c -alert -deprecated same.ml
lacks stderr deprecated

# What -i prints is an interface that the module satisfies, and that prints the same again.
inlayc -i shapes.mli >printed.mli
prints "$(cat printed.mli)" inlayc -i printed.mli
{ echo 'module Same : sig' && cat printed.mli && echo 'end = Shapes'; } >again.ml
exits 0 inlayc -c again.ml

# A type that doubles forty times still gives a short message.
echo "let d x = (x, x) let f x = $(printf 'd (%.0s' {1..40}) x $(printf ')%.0s' {1..40}) + 1" >doubled.ml
refuses '...' inlayc -c doubled.ml
