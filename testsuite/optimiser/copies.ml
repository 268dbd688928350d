(* Closures that build closures like themselves compile to a bounded number of copies. *)
let rec bounce n = if n = 0 then fun x -> x else Sys.opaque_identity (fun x -> bounce (n - 1) (x + 2))
let () = Printf.printf "%d\n" (bounce 1_000_000 0)
(* expect: 2000000 *)

(* A partial application that holds a known function gets a body of its own. *)
let bind p f text pos = match p text pos with Some (x, pos) -> f x text pos | None -> None
let satisfy ok text pos =
  if pos < String.length text && ok text.[pos] then Some (text.[pos], pos + 1) else None
let finish x _ pos = Some (x, pos)
let digit = bind (satisfy (fun c -> c >= '0' && c <= '9')) (fun c -> finish (Char.code c - 48))
let () =
  match Sys.opaque_identity digit "7" 0 with
  | Some (n, pos) -> Printf.printf "%d %d\n" n pos
  | None -> ()
(* expect: 7 1 *)
(* decision: function=satisfy outcome=inlined *)

(* The base case is tested before each call, which keeps its verdict. *)
let rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)
let () = Printf.printf "%d\n" (fib 20)
(* expect: 6765 *)
(* decision: function=fib caller=fib outcome=not_inlined reason=recursive *)
(* ir fib: compare.lt %[0-9]+ 2 *)

(* A three-way comparison that is only tested is never computed. *)
let[@inline never] before (a, b) (c, d) =
  (match Int.compare a c with 0 -> Int.compare b d | order -> order) < 0
let[@inline never] side p q =
  let order = match Int.compare (fst p) (fst q) with 0 -> Int.compare (snd p) (snd q) | n -> n in
  if order = 0 then "same" else if order < 0 then "left" else "right"
let () = Printf.printf "%b %s %s %s\n" (before (1, 2) (1, 3)) (side (1, 2) (1, 2)) (side (1, 2) (2, 0)) (side (1, 2) (1, 0))
(* expect: true same left right *)
(* no ir side: = order *)
