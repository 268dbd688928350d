(* What the module language and recursive values do at run time. *)

(* A signature reorders fields, and makes values of externals and aliases. *)
module Shaped : sig
  module L : sig val length : 'a list -> int end
  val second : int
  val add : int -> int -> int
  val first : int
end = struct
  let first = 1
  let second = 2
  external add : int -> int -> int = "%addint"
  module L = List
end

let () = Shaped.(Printf.printf "%d %d\n" (add first (10 * second)) (L.length [ (); () ]))
(* expect: 21 2 *)

(* An alias of a hidden module becomes a module of its own. *)
module Kept = struct
  open struct module Secret = struct let x = 7 end end
  module Shown = Secret
end

let () = Printf.printf "%d\n" Kept.Shown.x
(* expect: 7 *)

(* Once its definition has run, a recursive module holds its real functions. *)
let placeholder = ref (fun () -> 0)

module rec Late : sig val f : unit -> int end = struct
  let () = placeholder := Late.f
  let f () = 5
end

let () = Printf.printf "%d %b\n" (!placeholder ()) (Late.f == !placeholder)
(* expect: 5 false *)

(* Recursive values run their effects in order. *)
let rec ping = print_string "a"; (print_string "b"; 1) :: pong
and pong = print_string "c"; (print_string "d"; 2) :: ping

let () = Printf.printf "%d\n" (List.nth ping 3)
(* expect: abcd2 *)

let where () = "shadowed"
let where () =
  let module Inner = struct let ( +! ) () = (fun () -> __FUNCTION__) () end in
  Inner.( +! ) ()

class named = object method name = __FUNCTION__ end

let () = print_endline (where ()); print_endline (new named)#name
(* expect: Evaluation.where.Inner.(+!).(fun) *)
(* expect: Evaluation.named#name *)

let (_, _, first, last), () = __POS_OF__ ()
let () = Printf.printf "%d-%d\n" first last
(* expect: 30-43 *)
