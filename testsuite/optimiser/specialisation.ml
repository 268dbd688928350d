(* Recursive functions are specialised on invariant known arguments. *)
(* with: data/library.ml *)
let mapped list = List.map (fun x -> x + 1) list
(* decision: caller=mapped function=List.map outcome=specialised reason=known_argument earned_by=f *)
(* no ir List.map: apply *)

let shifted by list = List.map (fun x -> x + by) list
(* decision: caller=shifted function=List.map outcome=specialised *)

let sorted list = List.sort (fun a b -> Int.compare b a) list
(* decision: caller=sorted function=List.stable_sort outcome=inlined *)
(* no ir stable_sort.sort: apply *)
(* no ir stable_sort.rev_sort: apply *)

module Ints = Map.Make (Int)

let total map = Ints.fold (fun key value total -> (key * value) + total) map 0
(* decision: caller=total function=fold outcome=specialised *)
(* no ir fold: apply *)

let evens list = Library.count_if (fun x -> x land 1 = 0) 0 list
(* no ir evens: apply|call *)

let () =
  List.iter print_int (mapped [ 1; 2 ] @ shifted 4 [ 1; 2 ] @ sorted [ 7; 9; 8; 1 ]);
  print_int (total (Ints.add 2 3 (Ints.singleton 4 5)));
  print_int (evens [ 1; 2; 4 ])
(* expect: 23569871262 *)
