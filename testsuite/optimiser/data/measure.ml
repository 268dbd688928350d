(* Prints the heap words that each of [run n]'s [n] iterations allocates. *)
let[@inline never] per_iteration name run =
  let words n =
    let before = Gc.minor_words () in
    ignore (Sys.opaque_identity (run n));
    Gc.minor_words () -. before
  in
  let short = words 100 in
  Printf.printf "%s: %.0f\n" name ((words 300 -. short) /. 200.)
