(* What a program can see of the collector. *)
module Table = Ephemeron.K1.Make (struct
  type t = string
  let equal = String.equal
  let hash = Hashtbl.hash
end)

(* The data of an ephemeron does not keep its own key alive. *)
let[@inline never] add table n =
  let key = string_of_int n in
  Table.add table key (ref key);
  key

let () =
  let table = Table.create 8 in
  let kept = add table 1 in
  ignore (add table 2);
  Gc.full_major ();
  Table.clean table;
  Printf.printf "%d %s\n" (Table.length table) !(Table.find table kept)
(* expect: 1 1 *)

let () =
  let before = Gc.quick_stat () and words = Gc.minor_words () in
  ignore (Sys.opaque_identity (List.init (Sys.opaque_identity 100) Fun.id));
  let allocated = Gc.minor_words () -. words in
  Gc.compact ();
  let after = Gc.stat () in
  Printf.printf "%b %b %b\n" (allocated >= 300.)
    (after.major_collections > before.major_collections)
    (after.live_words > 0 && after.live_words <= after.heap_words)
(* expect: true true true *)

(* Finalisers run even if nothing small is allocated. *)
let () =
  let rang = ref false in
  let alarm = Gc.create_alarm (fun () -> rang := true) in
  while not !rang do ignore (Sys.opaque_identity (Array.make 10_000 0)) done;
  Gc.delete_alarm alarm;
  print_endline "rang"
(* expect: rang *)

(* Blocks that wait for their finalisers do not make the heap grow. *)
let () =
  let waiting = ref 0 and most = ref 0 in
  let finalise _ = decr waiting in
  for i = 1 to 40_000 do
    Gc.finalise finalise (Array.make 200 i);
    incr waiting;
    most := max !most !waiting
  done;
  print_endline (if !most < 12_000 then "bounded" else string_of_int !most)
(* expect: bounded *)
