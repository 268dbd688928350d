(* An old block is found dead in the end, even if the program promotes nothing more. *)
(* levels: -O2 *)
(* no stress: it is about the usual pace of collection *)
let weak = Weak.create 1
let kept = ref (Some (Bytes.create 8))

let () =
  Weak.set weak 0 !kept;
  Gc.full_major ();
  kept := None;
  let limit = Gc.minor_words () +. 4e8 in
  while Weak.check weak 0 && Gc.minor_words () < limit do
    ignore (Sys.opaque_identity (Array.make 100 0))
  done;
  Printf.printf "%b\n" (Weak.check weak 0)
(* expect: false *)
