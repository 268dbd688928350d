(* Immediate objects share their table, and keep their free variables apart. *)
let account rate start =
  let history = ref [] in
  object (self)
    val mutable balance = start
    method earn ?(times = 1.) () = history := balance :: !history; balance <- balance *. rate *. times
    method report = Printf.sprintf "%.0f after %d" balance (List.length !history)
    method fork = {< balance = 0. >}
    method statement = object method text = "[" ^ self#report ^ "]" method reset = balance <- 1. end
  end

let () =
  let a = account 2. 10. and b = account 3. 100. in
  a#earn ();
  a#earn ~times:10. ();
  b#earn ();
  print_endline (String.concat ", " [ a#report; b#statement#text; a#fork#report ]);
  b#statement#reset;
  print_endline b#report;
  Printf.printf "%b %b\n" (a = Oo.copy a) (Oo.id a <> Oo.id b)
(* expect: 400 after 2, [300 after 1], 0 after 2 *)
(* expect: 1 after 1 *)
(* expect: false true *)

(* A parent that differs from call to call needs a table each time. *)
let greeter word =
  let module Local = struct class base = object method word : string = word end end in
  object (self) inherit Local.base method greet = self#word ^ "!" end

let () = print_endline ((greeter "hi")#greet ^ (greeter "ho")#greet)
(* expect: hi!ho! *)

let items list = object
  method fold : 'a. ('a -> int -> 'a) -> 'a -> 'a = fun f seed -> List.fold_left f seed list
end

let () =
  let all = items [ 1; 2; 3 ] in
  Printf.printf "%d %s\n" (all#fold ( + ) 0) (all#fold (fun text n -> text ^ string_of_int n) "")
(* expect: 6 123 *)

(* Calls of self are tail calls, with arguments or without. *)
let depth () = Printexc.(raw_backtrace_length (get_callstack 500))

let spinner = object (self)
  val mutable left = 1000
  method down n = if n = 0 then self#drain else self#down (n - 1)
  method drain = if left = 0 then depth () else (left <- left - 1; self#drain)
end

let () = Printf.printf "%b\n" (spinner#down 1000 < 50)
(* expect: true *)
