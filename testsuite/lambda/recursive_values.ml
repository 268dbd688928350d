type ring = { id : int; next : ring; show : unit -> int }
let rec a = { id = 1; next = b; show = (fun () -> b.id) }
and b = { id = 2; next = a; show = total }
and total () = a.id + a.next.id + limit
and limit = 10 * 10
let () = Printf.printf "%d %d %b\n" (a.show ()) (b.show ()) (a.next.next == a)
(* expect: 2 103 true *)

let rec counted = let calls = ref 0 in fun n -> incr calls; if n = 0 then !calls else counted (n - 1)
let rec computed = let self = [ computed ] in fun n -> if n = 0 then 0 else 1 + List.hd self (n - 1)
let rec inner = let rec go n = if n = 0 then 7 else inner (n - 1) in go
let () = Printf.printf "%d %d %d\n" (counted 3) (computed 4) (inner 2)
(* expect: 4 4 7 *)

type stream = More of int * stream Lazy.t
let rec ones = More (1, rest) and rest = lazy (Fun.id ones)
let rec pair = let (x, y) = (3, 4) in (x + y, fun () -> fst pair)
let () =
  let (More (_, lazy (More (n, _)))) = ones in
  Printf.printf "%d %d\n" n (snd pair ())
(* expect: 1 7 *)

module rec Even : sig val test : int -> bool end = struct let test n = n = 0 || Odd.test (n - Step.one) end
and Odd : sig val test : int -> bool val start : int end = struct
  let start = Step.one + 1
  let test n = n <> 0 && Even.test (n - 1)
end
and Step : sig val one : int end = struct let one = 1 end
let () = Printf.printf "%b %d\n" (Even.test 10) Odd.start
(* expect: true 2 *)

module Outer (X : sig end) = struct module Inner = struct exception E end end
module Made = Outer (struct end)
let () =
  let exception Local in
  let name e = List.tl (String.split_on_char '.' (Printexc.to_string e)) in
  print_endline (String.concat " " (Printexc.to_string Local :: name Made.Inner.E @ name Queue.Empty))
(* expect: Local Outer(X) Inner E Queue Empty *)
