(* C stubs allocate, keep roots, raise, call back and define custom blocks. *)
(* with: data/stubs.c *)
external range : int -> string list = "stub_range"
let () = print_endline (String.concat "," (range 5)); Printf.printf "%d\n" (List.length (range 3000))
(* expect: 1,2,3,4,5 *)
(* expect: 3000 *)

external pair_with_half : string -> string * float = "stub_pair_with_half"
let () = let text, half = pair_with_half (string_of_int 12) in Printf.printf "%s %g\n" text half
(* expect: 12 0.5 *)

external exchange : string -> string = "stub_exchange"
let () = ignore (exchange (String.make 3 'k')); Gc.full_major (); print_endline (exchange "next")
(* expect: kkk *)

exception Refused of string
external refuse : string -> unit = "stub_refuse"
external catch : (int -> int -> exn) -> exn = "stub_catch"
let () =
  Callback.register_exception "refused" (Refused "");
  match catch (fun a b -> refuse (string_of_int (a * b)); Exit) with
  | Refused reason -> print_endline reason
  | _ -> print_endline "returned"
(* expect: 42 *)

type angle
external angle : int -> angle = "stub_angle"
external copy : 'a -> 'a = "stub_copy_through_marshal"
let () =
  Printf.printf "%b %b %b %b\n" (angle 10 = angle 370) (angle 380 < angle 30)
    (Hashtbl.hash (angle 10) = Hashtbl.hash (angle 370))
    (copy [ angle 1; angle 2 ] = [ angle 361; angle 2 ])
(* expect: true true true true *)

external weak_first : 'a Weak.t -> 'a option = "stub_weak_first"
let () =
  let weak = Weak.create 1 and content = String.make 2 'w' in
  let before = weak_first weak in
  Weak.set weak 0 (Some content);
  Printf.printf "%b %b\n" (before = None) (weak_first weak = Some content)
(* expect: true true *)

external scaled_sum :
  (float, Bigarray.float64_elt, Bigarray.c_layout) Bigarray.Array1.t ->
  (float[@unboxed]) -> (float[@unboxed]) = "unused" "stub_scaled_sum" [@@noalloc]
let () = print_float (scaled_sum Bigarray.(Array1.of_array float64 c_layout [| 1.; 2.5 |]) 2.)
(* expect: 7. *)
