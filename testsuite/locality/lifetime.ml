(* A local block keeps its fields alive only while it is itself in use. *)
type holder = { global_ text : string; next : holder option }

let[@inline never] touch (local_ _) = ()
let[@inline never] rec last (local_ h) = match h.next with None -> h.text | Some h -> last h

let[@inline never] hold table index next = exclave_
  let text = String.make 3 (Char.chr (Char.code 'a' + index)) in
  Weak.set table index (Some text);
  stack_ { text; next }

let[@inline never] trial () =
  let table = Weak.create 3 in
  let inner = hold table 0 None in
  touch (hold table 1 (Some inner));
  let outer = hold table 2 (Some inner) in
  let rec even n = if n = 0 then last outer else odd (n - 1) and odd n = even (n - 1) in
  let local_ entry = Sys.opaque_identity odd in
  Gc.full_major ();
  Printf.printf "%b %b %b " (Weak.check table 0) (Weak.check table 1) (Weak.check table 2);
  print_endline (entry 1)

let () = trial ()
(* expect: true false true aaa *)
