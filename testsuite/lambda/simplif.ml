let[@inline never] words f =
  let before = Gc.minor_words () in
  ignore (Sys.opaque_identity (f ()));
  int_of_float (Gc.minor_words () -. before)

(* A reference that does not escape is a variable, at every level. *)
let[@inline never] sum n =
  let total = ref 0 in (* decision -O0: line=here kind=alloc pass=simplif outcome=removed *)
  for i = 1 to n do total := !total + i done;
  !total

(* One that a closure captures stays a block. *)
let[@inline never] counter () = let n = ref 0 in fun () -> incr n; !n

(* A local function whose calls all end one scope is a handler. *)
let[@inline never] joined a b =
  let finish x = print_int (x + a + b); print_char ' ' in
  if a > b then finish 1 (* decision: line=here pass=simplif outcome=inlined reason=local_handler *)
  else finish 2

(* Here one call is inside a try, whose handler must not cover the other. *)
let[@inline never] guarded a =
  let risky x = if x > a then raise Exit else x in (* no decision: function=guarded.risky pass=simplif kind=call *)
  if a = 0 then risky 1 else try risky 9 with Exit -> -1

(* A default is filled in by a stub, so a known call builds no option. *)
let[@inline never] scaled ?(by = 2) x = by * x

let () =
  joined 2 1;
  joined 1 2;
  let next = counter () in
  ignore (next ());
  Printf.printf "%d %d %d %d %d\n" (sum 10) (next ()) (guarded 1) (try guarded 0 with Exit -> -2)
    (scaled 4 + scaled ~by:10 1);
  print_int (words (fun () -> sum 100) - words (fun () -> 0))
(* expect: 4 5 55 2 -1 -2 18 *)
(* expect: 0 *)
