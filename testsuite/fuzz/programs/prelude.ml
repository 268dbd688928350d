(* What generated programs share. [note] folds a number into the running hash, and each d_
   function turns a value into a number. ocamlopt gets this file without its modes. *)
type point = { x : float; y : float }
type record = { count : int; weight : float; place : point }
type body = { mutable speed : float; mass : float }

type tree =
  | Tip
  | Nil
  | Leaf of int
  | Node of float * tree
  | Box of { mutable size : int; name : string }

type cell = { mutable hits : int; mutable last : tree }
type tag = [ `Up | `Down | `Step of int | `Scale of float ]
type _ rep = Int : int rep | Float : float rep | Pair : (int * float) rep

exception Stop
exception Halt = Stop
exception Code of int
exception Measure of float * string

module type Shown = sig
  type t
  val shown : t
  val show : t -> int
end

let _i0, _i2, _i7, _b0, _b1, _f1, _w1, _W1, _s1, _t1 =
  Sys.opaque_identity (0, 2, -7, false, true, 1.5, -3l, 1L, "ab", Node (1.5, Leaf 1))

let hash = ref 0
let mix a b = (a * 1000003) lxor b
let[@inline never] note n = hash := mix !hash n + 1

let[@inline never] finish program =
  Printf.printf "%d %x\n%!" program !hash;
  hash := 0

(* More calls than the stack has room for, unless they are tail calls. *)
let[@inline never] far () = 600_000
let to_int f = if abs_float f < 1e15 then int_of_float f else 0
let cut s = if String.length s > 12 then String.sub s 3 6 else s
let send o argument = o#apply argument
let step o : int = o#step

let rec local_add n (local_ l) = match l with [] -> n | h :: t -> local_add (mix n h) t
let local_sum (local_ l) = local_add 0 l
let local_apply (local_ f : int -> int) n = f n + 1
let rec local_range n = exclave_ (if n = 0 then [] else n :: local_range (n - 1))

let d_int (n : int) = n
let d_bool b = if b then 3 else 5
let d_unit () = 7
let d_int64 n = Int64.to_int n + Int64.to_int (Int64.shift_right n 40)

(* The sign of a NaN depends on the order of operands, which a compiler may choose. *)
let[@inline never] d_float f = if f <> f then 11 else d_int64 (Int64.bits_of_float f)
let[@inline never] d_string (s : string) = Hashtbl.hash s
let d_point p = mix (d_float p.x) (d_float p.y)
let d_record r = mix (mix r.count (d_float r.weight)) (d_point r.place)
let d_body b = mix (d_float b.speed) (d_float b.mass)

let rec d_tree = function
  | Tip -> 13
  | Nil -> 17
  | Leaf n -> n
  | Node (f, t) -> mix (d_float f) (d_tree t)
  | Box b -> mix b.size (d_string b.name)

let d_cell c = mix c.hits (d_tree c.last)
let d_tag : tag -> int = function `Up -> 19 | `Down -> 23 | `Step n -> n | `Scale f -> d_float f

let[@inline never] d_exn = function
  | Code n -> n
  | Measure (f, s) -> mix (d_float f) (d_string s)
  | Stack_overflow | Out_of_memory -> exit 3
  | e -> d_string (Printexc.exn_slot_name e)

let d_list d l = List.fold_left (fun h v -> mix h (d v)) 29 l
let d_option d = function None -> 31 | Some v -> d v
let d_ref d r = d !r
let d_array d a = Array.fold_left (fun h v -> mix h (d v)) 37 a
let d_lazy d l = d (Lazy.force l)

let d_pair first second (a, b) =
  let h = first a in
  mix h (second b)

let d_arrow argument d f = d (f argument)
