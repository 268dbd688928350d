(* Bounds checks go only where they cannot fail, and invariants leave loops only where they are
   safe to compute. *)
let[@inline never] sum (a : int array) =
  let total = ref 0 in
  for i = 0 to Array.length a - 1 do total := !total + a.(i) done;
  !total
(* no ir sum: check_bound *)

let[@inline never] backwards s =
  let rec go i n = if i < 0 then n else go (i - 1) (n + Char.code s.[i]) in
  go (String.length s - 1) 0
(* no ir backwards: check_bound *)

let[@inline never] pairs (a : int array) =
  let n = ref 0 in
  for i = 0 to Array.length a - 2 do
    for j = i + 1 to Array.length a - 1 do if a.(i) < a.(j) then incr n done
  done;
  !n

let[@inline never] one_past (a : int array) =
  for i = 0 to Array.length a do ignore (Sys.opaque_identity a.(i)) done

let[@inline never] one_before (a : int array) =
  for i = 0 to Array.length a - 1 do ignore (Sys.opaque_identity a.(i - 1)) done

let[@inline never] only_below (a : int array) i = if i < Array.length a then a.(i) else 0

(* The sum wraps, so the test passes for a huge index. *)
let[@inline never] wrapping (a : int array) i = if i >= 0 && i + 5 < Array.length a then a.(i) else 0

let[@inline never] stepping (a : int array) =
  let rec go i = if i <> Array.length a then (ignore (Sys.opaque_identity a.(i)); go (i + 2)) in
  go 0

let checked f = try ignore (f ()); "passes" with Invalid_argument _ -> "raises"

let () =
  let a = [| 1; 2; 3 |] in
  Printf.printf "%d %d %d %d\n" (sum a) (sum [||]) (backwards "ab") (pairs a);
  print_endline
    (String.concat " "
       [ checked (fun () -> one_past a); checked (fun () -> one_before a);
         checked (fun () -> only_below a (-1)); checked (fun () -> wrapping a (max_int - 1));
         checked (fun () -> stepping a) ])
(* expect: 6 0 195 3 *)
(* expect: raises raises raises raises raises *)

type _ witness = Text : string witness | Number : int witness

(* Only the match makes [x] a string, and only the test makes the divisor safe. *)
let[@inline never] guarded : type a. a witness -> a -> int -> int =
 fun w x d ->
  let n = ref 0 in
  for _ = 1 to 3 do
    (match w with Text -> n := !n + String.length x | Number -> n := !n + x);
    if d <> 0 then n := !n + (100 / d)
  done;
  !n

let () = Printf.printf "%d %d\n" (guarded Text "four" 0) (guarded Number 5 50)
(* expect: 12 21 *)
