(* Libraries declare primitives of OCaml's runtime that the standard library does not use. *)
external floor : float -> float = "caml_floor_float"
external power : float -> float -> float = "caml_power_float"
external ldexp : float -> int -> float = "caml_ldexp_float"
external old_style_exp : float -> float = "caml_exp_float" "exp" "float"
let () = Printf.printf "%g %g %g %g\n" (floor 2.5) (power 2. 3.) (ldexp 1.5 2) (old_style_exp 0.)
(* expect: 2 8 6 1 *)

external get_argv : unit -> string * string array = "caml_sys_get_argv"
external time : bool -> float = "caml_sys_time_include_children"
external getenv : string -> string = "caml_sys_unsafe_getenv"
let () =
  Printf.printf "%b %b %b\n" (get_argv () = (Sys.executable_name, Sys.argv))
    (time true >= 0.) (getenv "PATH" = Sys.getenv "PATH")
(* expect: true true true *)

external weak_set : 'a Weak.t -> int -> 'a option -> unit = "caml_weak_set"
let () =
  let weak = Weak.create 1 in
  weak_set weak 0 (Some 3);
  let full = Weak.get weak 0 in
  weak_set weak 0 None;
  Printf.printf "%b %b\n" (full = Some 3) (Weak.check weak 0)
(* expect: true false *)
