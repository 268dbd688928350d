(* The order is ocamlopt's. *)
let[@inline never] say text value = print_string text; value
let line _ = print_newline ()
type r = { a : int; b : int; c : int }

let () = line (say "1" 1, say "2" 2, [ say "3" 3; say "4" 4 ])
(* expect: 4321 *)
let () = line { c = say "c" 0; a = say "a" 0; b = say "b" 0 }
(* expect: cba *)
let () = line { (say "r" { a = 0; b = 0; c = 0 }) with a = say "a" 1 }
(* expect: ra *)
let () = line (say "f" (fun x y -> x + y) (say "x" 1) (say "y" 2))
(* expect: yxf *)
let () = line (match (say "1" 1, say "2" 2) with 0, _ -> 0 | _, n -> n)
(* expect: 12 *)
let () = let x, y = (say "1" 1, say "2" 2) in line (x + y)
(* expect: 21 *)
let () = let x = say "1" 1 and y = say "2" 2 in line (x + y)
(* expect: 12 *)
let () = line (for _ = say "1" 1 to say "2" 0 do () done)
(* expect: 12 *)

(* A default waits for the last parameter, and a refutable pattern does not. *)
let default ?(x = say "d" 1) y z = x + y + z
let () = let f = default 1 in print_string "p"; line (f 2)
(* expect: pd *)
let early { contents } () = contents
let () = let r = ref 1 in let f = early r in r := 2; print_int (f ()); line ()
(* expect: 1 *)

(* The arguments of an application that omits a label are evaluated once. *)
let labelled ~a ~b ~c = a + b + c
let () = let f = labelled ~c:(say "c" 1) ~b:(say "b" 2) in line (f ~a:1 + f ~a:2)
(* expect: bc *)

(* With two labels omitted, the function runs as soon as it has its first parameters. *)
let staged ~a = print_string "a"; fun ~b -> print_string "b"; fun ~c -> a + b + c
let () = let f = staged ~c:1 in let g = f ~a:1 in print_string "-"; line (g ~b:2 + g ~b:3)
(* expect: a-bb *)

(* The arguments come first only when the function is visibly applied in part. *)
let () = line ((print_string "f"; fun x y -> x + y) (say "x" 1))
(* expect: xf *)
let () = line ((print_string "f"; fun x -> x) (say "x" 1))
(* expect: fx *)
