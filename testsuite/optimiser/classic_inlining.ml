(* Closure conversion inlines small functions, and folds the copy against its arguments. *)
(* with: data/library.ml *)
let choose flag a b = if flag then a + 1 else b * 2

let folded x = choose true x 0
(* decision -Oclassic: caller=folded function=choose outcome=inlined reason=classic_small *)
(* decision: caller=folded function=choose pass=closure_conversion outcome=inlined *)
(* decision -O0: caller=folded function=choose outcome=not_inlined reason=disabled *)
(* ir folded -Oclassic: add x 1 *)
(* no ir folded -Oclassic: call|if|mul *)
(* ir folded -O0: call Classic_inlining.choose *)

let across () = Library.double 21
(* decision -Oclassic: caller=across function=Library.double outcome=inlined *)
(* ir across -Oclassic: return 42 *)

let polynomial mode x =
  if mode = 0 then x + 1
  else (x * x * x * x * x * 7) + (x * x * x * x * 5) + (x * x * x * 3) + (x / 9) + (x mod 11) - mode

let refused x = polynomial 0 x
(* decision -Oclassic: caller=refused outcome=not_inlined reason=classic_too_large threshold=25 *)
(* ir refused -Oclassic: call Classic_inlining.polynomial *)
(* decision: caller=refused function=polynomial pass=simplify outcome=inlined *)
(* no ir refused: call|mul *)

let adder n =
  print_string "";
  fun x -> x + n

let over x = adder x 2
(* decision -Oclassic: caller=over function=adder reason=classic_has_closures *)
(* no ir over -Oclassic: apply *)
(* no ir over: apply|closure *)

let add3 a b c = a + b + c

let partial x =
  let f = add3 x 1 in
  f 2 + f 3
(* decision -Oclassic: caller=partial function=add3 reason=partial_application *)
(* decision -Oclassic: caller=partial function=add3 outcome=inlined *)
(* decision -Oclassic: caller=partial kind=alloc outcome=removed *)
(* no ir partial -Oclassic: apply|call|closure *)

let optional x = Library.scaled x + Library.scaled ~by:x 5
(* decision -Oclassic: caller=optional function=Library.scaled outcome=inlined *)
(* no ir optional -Oclassic: call|block|is_int *)

let swap (a, b) = b - a
let tupled x = swap (1, x)
(* decision -Oclassic: caller=tupled function=swap outcome=inlined *)
(* no ir tupled -Oclassic: call|block|field *)

let unknown f record = f 1 + fst record 2 + (f 3 |> snd record) 4
(* decision -Oclassic: caller=unknown function=null reason=unknown_parameter *)
(* decision -Oclassic: caller=unknown function=null reason=unknown_field *)

let () =
  List.iter (Printf.printf "%d ")
    [ folded 1; across (); refused 2; over 3; partial 4; optional 5; tupled 6;
      unknown succ (succ, ( * )) ];
  print_endline "."
(* expect: 2 42 3 5 15 35 5 21 . *)

(* Recursion through a closure ends the inlining too. *)
type knot = Knot of (knot -> int) [@@unboxed]
let untie (Knot f as knot) = f knot + f knot
let tie () = untie (Knot untie)
let rec countdown ({ contents } as cell) n = if n = 0 then contents else countdown cell (n - 1)
let launch n = countdown (ref n) n + 1
(* decision -Oclassic: function=untie outcome=not_inlined reason=recursive *)
