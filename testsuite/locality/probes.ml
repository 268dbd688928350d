(* A disabled probe evaluates nothing, and the code after one that never returns stays. *)
let[@inline] step n = [%probe "step" (Printf.printf "step %d\n" n)]; n + 1
let closed () = [%probe "closed" ~enabled_at_init:true (print_endline "closed")]
let fatal x = [%probe "fatal" (failwith "enabled")]; x
let several a (b : float) = [%probe "several" ~enabled_at_init:true (Printf.printf "%d %g\n" a b)]
let () =
  closed ();
  several (step (fatal 1)) 0.5;
  Printf.printf "%b %b\n" [%probe_is_enabled "step"] [%probe_is_enabled "closed"]
(* expect: closed *)
(* expect: 2 0.5 *)
(* expect: false true *)
