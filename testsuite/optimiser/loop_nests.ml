(* Functions that tail-call one another become one loop nest. *)
let rec even n = if n = 0 then true else odd (n - 1)
and odd n = if n = 0 then false else even (n - 1)
(* decision -Oclassic: kind=loop function=even outcome=loopified reason=mutually_tail_recursive *)
(* decision -Oclassic: kind=loop function=odd outcome=loopified reason=mutually_tail_recursive *)
(* no ir even -Oclassic: call *)
(* no ir odd -Oclassic: call *)
(* ir even -Oclassic: inlined Loop_nests.odd *)

(* Three states that all reach one another, over captured and invariant values. *)
let count_words text =
  let length = String.length text in
  let rec blank test i count =
    if i = length then count
    else if text.[i] = '#' then comment test (i + 1) count
    else if test text.[i] then word test (i + 1) (count + 1)
    else blank test (i + 1) count
  and word test i count =
    if i = length then count
    else if text.[i] = '#' then comment test (i + 1) count
    else if test text.[i] then word test (i + 1) count
    else blank test (i + 1) count
  and comment test i count =
    if i = length then count
    else if text.[i] = '\n' then blank test (i + 1) count
    else if text.[i] = '!' then word test (i + 1) count
    else comment test (i + 1) count
  in
  blank (fun c -> c <> ' ') 0 0
(* decision -Oclassic: kind=loop function=comment reason=mutually_tail_recursive *)
(* no ir blank -Oclassic: call *)
(* no ir count_words: apply|closure|call *)

(* A group is split into its true cycles first. *)
let rec helper x = x + 1
and walk n total = if n = 0 then total else walk (n - 1) (helper total)
and start n = walk n 0
(* decision -Oclassic: kind=loop function=walk outcome=loopified reason=tail_recursive *)
(* decision -Oclassic: caller=walk function=helper outcome=inlined *)
(* no decision -Oclassic: kind=loop function=helper *)
(* no decision -Oclassic: kind=loop function=start *)
(* no ir start -Oclassic: call *)

(* A member that is also called outside tail position is an entry of the nest. *)
let depth n =
  let rec down n total = if n <= 0 then total else across (n - 1) (total + 1)
  and across n total = if n mod 5 = 0 && n > 0 then 100 + across (n - 1) total else down n total in
  down n 0
(* decision -Oclassic: kind=loop function=across outcome=loopified *)

let rec ping (n, total) = if n = 0 then total else pong ~by:2 (n - 1) total
and pong ?(by = 1) n total = if n = 0 then total else ping (n - 1, total + by)
(* decision -Oclassic: kind=loop function=pong reason=mutually_tail_recursive *)
(* no ir ping -Oclassic: block *)

let rec left n = if n = 0 then 0 else right (n - 1)
and[@loop never] right n = if n = 0 then 1 else left (n - 1)
(* decision: kind=loop function=left outcome=not_loopified reason=mutual_recursion *)

let () =
  Printf.printf "%b %b %d %d %d %d %d %d\n" (even 1_000_001) (odd 7)
    (count_words "ab cd # no words\n e #!fg h") (start 9) (depth 12) (ping (6, 0)) (pong 5 0) (left 3)
(* expect: false true 4 9 210 6 5 1 *)
