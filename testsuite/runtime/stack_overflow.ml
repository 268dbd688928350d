(* Running out of stack raises an exception, after which the program goes on. *)
(* no stress: each collection would scan the whole stack *)
let[@inline never] rec depth n = if n < 0 then [] else n :: depth (n + 1)
let overflows f = match f () with _ -> "returned" | exception Stack_overflow -> "overflowed"
let kept = List.init 3 string_of_int

let () =
  print_endline (overflows (fun () -> depth 0));
  print_endline (overflows (fun () -> depth 0));
  Gc.full_major ();
  print_endline (String.concat "," kept)
(* expect: overflowed *)
(* expect: overflowed *)
(* expect: 0,1,2 *)
