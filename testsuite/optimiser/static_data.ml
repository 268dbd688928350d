(* Closed functions and constant blocks are static; equal immutable constants are one. *)
(* with: data/library.ml *)
let pair () = (1, [ "a"; "b" ])
(* decision -Oclassic: kind=alloc caller=pair outcome=static reason=constant *)
(* no ir pair -Oclassic: block *)

let same_pair () = (Library.double 0 + 1, [ "a"; "b" ])

let closed () = Sys.opaque_identity (fun x -> x + !Library.counter)
(* decision -Oclassic: kind=alloc caller=closed outcome=static *)
(* no ir closed -Oclassic: = closure *)

let table : (int, int) Hashtbl.t = Hashtbl.create 1
let uses_top_level () = Sys.opaque_identity (fun key -> Hashtbl.mem table key)
(* no ir uses_top_level -Oclassic: = closure *)

let capturing n = Sys.opaque_identity (fun x -> x + n)
(* decision -Oclassic: kind=alloc caller=capturing outcome=heap *)
(* ir capturing -Oclassic: = closure *)

let fresh () = ref 0
(* decision -Oclassic: kind=alloc caller=fresh outcome=heap reason=returned *)

let first = ref 0
let second = ref 0
(* decision -Oclassic: kind=alloc function=second outcome=static reason=top_level *)

exception First
exception Second

let zero () = Some 0.
let negative_zero () = Some (-0.)

let () =
  let[@inline never] same a b = a == b in
  incr first;
  Printf.printf "%b %b\n" (same (pair ()) (same_pair ())) (same (closed ()) (closed ()));
  Printf.printf "%b %b %b %d\n" (same (fresh ()) (fresh ())) (same First Second)
    (same (zero ()) (negative_zero ())) !second
(* levels: -Oclassic -O2 -O3 *)
(* expect: true true *)
(* expect: false false false 0 *)
