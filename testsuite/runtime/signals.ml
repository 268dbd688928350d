(* A handler runs at an allocation, and may raise. *)
external getpid : unit -> (int32[@unboxed]) = "unused" "getpid" [@@noalloc]
external kill : (int32[@unboxed]) -> (int32[@unboxed]) -> (int32[@unboxed]) = "unused" "kill"

let interrupt () = ignore (kill (getpid ()) 2l)
let wait_until over = while not (over ()) do ignore (Sys.opaque_identity (ref 0)) done

let () =
  let received = ref None in
  Sys.set_signal Sys.sigint (Signal_handle (fun number -> received := Some number));
  interrupt ();
  wait_until (fun () -> !received <> None);
  Printf.printf "%b\n" (!received = Some Sys.sigint)
(* expect: true *)

let () =
  Sys.catch_break true;
  try interrupt (); wait_until (fun () -> false) with Sys.Break -> print_endline "break"
(* expect: break *)

let () =
  (match Sys.signal Sys.sigint Signal_ignore with
   | Signal_handle _ -> print_endline "was handled"
   | Signal_default | Signal_ignore -> print_endline "was not");
  interrupt ();
  print_endline "ignored"
(* expect: was handled *)
(* expect: ignored *)
