(* Modes on results, on recursive closures, on the items of a tuple and on externals. *)
type point = { x : float; y : float }

let[@inline never] length (local_ s) = String.length s
let same (s : string @ local) : string @ local = s
let pair a b : (int * int) @ local = exclave_ (a, b)
let twin = fun a @ local -> exclave_ (a, a)
let rec count (local_ step) : int list -> int = function
  | [] -> 0
  | n :: rest -> step n + count step rest

(* A body that merely is a function is a result: here a global one. *)
let adder (local_ s) = fun n -> n + 1
let successor = adder "a"
let narrow : local_ string -> (int -> int) = fun _ -> fun n -> n * 2

let parity limit =
  let rec even = stack_ (fun n -> n = limit || odd (n + 1))
  and odd = local_ (fun n -> n <> limit && even (n + 1)) in
  even 0 [@nontail]

let labelled k =
  let rec first = stack_ (fun () -> second ~b:1 ~a:k) and second = stack_ (fun ~a ~b -> a - b) in
  first () [@nontail]

let kept = ref ""
let split flag (local_ s) t other =
  let a, b = if flag then (s, t) else match other with Some p -> p | None -> (t, t) in
  kept := b;
  length a [@nontail]

let[@inline never] whole (local_ v) = truncate (sqrt v)
let abscissa p = whole (stack_ p.x) [@nontail]

external first : ('a * 'b [@local_opt]) -> ('a [@local_opt]) = "%field0_immut"
external trust : local_ 'a -> 'a = "%identity"
let left (local_ p) = first p
let remember (local_ s) = kept := trust s

module Text : sig external length : local_ string -> int = "%string_length" end = String
module Widen (X : sig val all : (local_ string -> int) list end) : sig
  val all : (string -> int) list
end = X

let () =
  Printf.printf "%d %d %d %d\n" (length (same "ab")) (snd (pair 1 2)) (fst (twin 3))
    (count (fun n -> n * n) [ 1; 2 ]);
  Printf.printf "%d %d %b %d\n" (successor 1) (narrow "" 2) (parity 6) (labelled 5);
  let n = split true "abc" "t" None in
  Printf.printf "%d %s %d\n" n !kept (abscissa { x = 16.; y = 0. });
  remember "static";
  Printf.printf "%d %s\n" (Text.length (left ("four", 0))) !kept
(* expect: 2 2 3 5 *)
(* expect: 2 4 true 4 *)
(* expect: 3 t 4 *)
(* expect: 4 static *)
