(* Observes the two places where blocks live. C's labs turns a pointer into a number. *)
external address : ('a[@local_opt]) -> (int[@untagged]) = "labs" "labs" [@@noalloc]

let[@inline never] local_top () =
  let block = stack_ (ref 0) in
  address block

(* Uses a value, so that it must exist. *)
let[@inline never] keep (local_ value) = if address value = 0 then exit 3

(* Writes over the local stack's free space. *)
let[@inline never] scribble () =
  let rec fill n (local_ rest) = exclave_ if n = 0 then rest else fill (n - 1) (-1 :: rest) in
  keep (fill 40 []) [@nontail]

(* Prints the result, and whether the call left the local stack as it was. *)
let balanced name (f : unit -> int) =
  let before = local_top () in
  let result = f () in
  let after = local_top () in
  Printf.printf "%s %d%s\n" name result (if before = after then "" else " LEAKS")

let heap_words (f : unit -> unit) =
  let before = Gc.minor_words () in
  for _ = 1 to 1000 do f () done;
  int_of_float (Gc.minor_words () -. before) / 1000
