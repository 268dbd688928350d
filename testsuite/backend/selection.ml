(* The instructions that common code should come to. *)

let[@inline never] tenth n = n / 10
(* no assembly tenth: idiv *)

let[@inline never] is_even n = if n mod 2 = 0 then print_string "even " else print_string "odd "
(* assembly is_even: testb \$2 *)

let[@inline never] smaller (a : int) b = 1 + if a < b then a else b
(* assembly smaller: cmov *)

let[@inline never] bump counter = incr counter
(* assembly bump: addq \$2, \(%rax\) *)
(* no assembly bump: rsp *)

let[@inline never] next (table : int array) i = Array.unsafe_get table (i + 1)
(* assembly next: movq 4\(%rax,%rbx,4\) *)

let[@inline never] two_cells a b rest = a :: b :: rest
(* assembly two_cells: subq \$48, %r15 *)
(* no assembly two_cells: rsp *)

let[@inline never] dispatch = function
  | 0 -> print_string "a"
  | 1 -> print_int 1
  | 2 -> print_char 'c'
  | 3 -> print_float 3.
  | 4 -> print_newline ()
  | _ -> ()
(* assembly dispatch: jmp \* *)

let[@inline never] set_number (cell : float option ref) = cell := None
(* no assembly set_number: caml_remember *)

let () =
  let counter = ref (tenth (-79)) in
  bump counter;
  is_even !counter;
  set_number (ref (Some 1.));
  List.iter (Printf.printf "%d ") (two_cells (smaller 4 3) (next [| 5; 6 |] 0) [ !counter ]);
  List.iter dispatch [ 0; 1; 2; 3; 9; 4 ]

(* expect: even 4 6 -6 a1c3. *)
