(* Attributes do what they ask, on loops too. *)
(* no warnings *)
let[@inline never] never x = x + 1
let uses_never x = never x
(* decision: caller=uses_never outcome=not_inlined reason=never_attribute *)
(* ir uses_never: call Attributes.never *)

let site_wins x = (never [@inlined]) x
(* decision: caller=site_wins outcome=inlined reason=inlined_attribute *)
(* decision -Oclassic: caller=site_wins outcome=inlined reason=inlined_attribute *)
(* no ir site_wins: call *)

let[@inline] always x = (x * x * x * x / 3) + (x * x * x / 5) + (x * x / 7) + (x / 9) + (x mod 11)
let uses_always x = always x
(* decision -Oclassic: caller=uses_always outcome=inlined reason=always_attribute *)
(* no ir uses_always -Oclassic: call *)

let kept x = (always [@inlined never]) x
(* decision: caller=kept outcome=not_inlined reason=never_inlined_attribute *)
(* ir kept: call Attributes.always *)

let hinted f x = (f [@inlined hint]) ((always [@inlined hint]) x)
(* decision: caller=hinted function=always outcome=inlined reason=inlined_attribute *)
(* ir hinted: apply f *)

let[@cold] rare x = x + 2
let uses_cold x = if x < 0 then rare x else x
(* decision: caller=uses_cold outcome=not_inlined reason=cold *)
(* ir uses_cold: call Attributes.rare *)

let rec power x n total = if n = 0 then total else power x (n - 1) (total * x)

(* The first iteration is specialised on every argument. *)
let first_iteration x = (power [@inlined]) x 0 5
(* decision: caller=first_iteration outcome=inlined reason=inlined_attribute *)
(* ir first_iteration -Oclassic: return 5 *)
(* no ir first_iteration -Oclassic: ^loop *)

let cube x = (power [@unrolled 4]) x 3 1
(* decision: caller=cube outcome=inlined reason=unrolled *)
(* no ir cube -Oclassic: ^loop|call *)
(* no ir cube: ^loop|call *)

let partly_unrolled x n = (power [@unrolled 2]) x n 1
(* ir partly_unrolled: ^loop *)

let rec factorial n = if n = 0 then 1 else n * factorial (n - 1)
let six () = (factorial [@unrolled 4]) 3
(* ir six -Oclassic: return 6 *)
(* ir six: return 6 *)

let unrolled_twice n = (factorial [@unrolled 2]) n
(* decision: caller=unrolled_twice outcome=not_inlined reason=unroll_limit *)
(* ir unrolled_twice: call Attributes.factorial *)

let rec by_fours n total = if n = 0 then total else (by_fours [@unrolled 3]) (n - 1) (total + n)
(* decision: kind=call caller=by_fours outcome=inlined reason=unrolled *)
(* decision: kind=loop function=by_fours outcome=loopified *)
(* no ir by_fours: call *)
(* decision -Oclassic: kind=loop function=by_fours outcome=loopified reason=tail_recursive *)
(* no ir by_fours -Oclassic: call *)

let rec ping n = if n = 0 then 0 else (pong [@inlined]) (n - 1)
and pong n = if n = 0 then 1 else ping (n - 1)
(* decision -Oclassic: caller=ping function=pong outcome=inlined reason=inlined_attribute *)
(* no ir ping -Oclassic: call *)

(* A level of recursion is one copy, however many levels are asked for. *)
let rec count n = if n = 0 then 0 else 1 + count (n - 1)
let hundred () = (count [@unrolled 101]) 100
(* ir hundred -Oclassic: return 100 *)

let hint_wins x = (never [@inlined hint]) x
(* decision: caller=hint_wins outcome=inlined reason=inlined_attribute *)

let[@inline never] subtract ~left ~right = left - right
let omitting right = (subtract [@inlined]) ~right
(* decision: function=subtract outcome=inlined reason=inlined_attribute *)

let[@inline never] rec tick n = n = 0 || tock (n - 1)
and[@inline never] tock n = n > 0 && tick (n - 1)
(* decision: caller=tock function=tick outcome=not_inlined reason=loop_jump *)

let[@specialise] rec repeat step n = if n = 0 then 0 else step + repeat step (n - 1)
let by_definition n = repeat 3 n
(* decision: caller=by_definition outcome=specialised reason=specialise_attribute *)
(* ir by_definition: call.specialised Attributes.repeat n$ *)

let rec scale factor = function [] -> [] | x :: rest -> (factor * x) :: scale factor rest
let by_site list = (scale [@specialised]) 8 list
(* decision: caller=by_site outcome=specialised reason=specialise_attribute *)
(* ir by_site: call.specialised Attributes.scale list$ *)

let loop_by_site n = (power [@specialised]) 2 n 1
(* no ir loop_by_site: call Attributes.power *)

let unspecialised list = (List.map [@specialised never]) succ list
(* decision: caller=unspecialised function=List.map outcome=not_inlined *)
(* ir unspecialised: call List.map *)

let handler x =
  let[@local] finish y = (y * y * 3) + (y / 7) + x in
  if x > 0 then finish 1 else finish x
(* decision: caller=handler function=finish pass=simplif outcome=inlined reason=local_handler *)
(* no ir handler -Oclassic: closure|call *)

let[@tail_mod_cons] rec upto i n = if i > n then [] else i :: upto (i + 1) n (* decision: kind=loop outcome=loopified line=here *)

let () =
  List.iter (Printf.printf "%d ")
    [ uses_never 1; site_wins 2; uses_always 3 - kept 3; hinted succ 0; uses_cold (-1);
      first_iteration 9; cube 3; partly_unrolled 2 5; six (); unrolled_twice 5; by_fours 10 0;
      by_definition 4; List.hd (by_site [ 2 ]); loop_by_site 4; List.hd (unspecialised [ 1 ]);
      handler 2; List.length (upto 1 1000); ping 7; hundred (); omitting 1 ~left:3 ];
  print_endline "."
(* expect: 2 3 0 1 1 5 27 32 6 120 55 12 16 16 2 5 1000 1 100 2 . *)
