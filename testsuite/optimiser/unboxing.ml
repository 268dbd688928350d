(* Numbers, tuples and records cross loops and calls without their boxes. *)
(* with: data/measure.ml data/library.ml *)
(* levels: -O2 -O3 *)
let[@inline never] rec sum total n = if n = 0 then total else sum (total +. float n) (n - 1)
(* decision: kind=loop function=sum outcome=loopified *)
(* ir sum: ^loop k[0-9]+\(total[/0-9]*:float *)
let () = Measure.per_iteration "float sum" (fun n -> sum 0. n)
(* expect: float sum: 0 *)

let[@inline never] rec tupled (total, n) = if n = 0 then total else tupled (total +. float n, n - 1)
(* decision: kind=alloc caller=tupled outcome=removed *)
let () = Measure.per_iteration "tupled sum" (fun n -> tupled (0., n))
(* expect: tupled sum: 0 *)

let lists = Array.init 301 (fun n -> List.init n float)
let folded scale list = List.fold_left (fun total x -> total +. (scale *. x)) 0. list
(* decision: caller=folded function=List.fold_left outcome=inlined *)
let () = Measure.per_iteration "fold_left" (fun n -> folded 2. lists.(n))
(* expect: fold_left: 0 *)

let rec harmonic x n = if n = 0 then 0. else (1. /. x) +. harmonic (x +. 1.) (n - 1)
(* decision: kind=loop function=harmonic outcome=not_loopified reason=non_tail_call *)
(* decision: kind=alloc caller=harmonic outcome=removed *)
(* ir harmonic: :float = call *)
let () = Measure.per_iteration "non-tail recursion" (fun n -> harmonic 1. n)
(* expect: non-tail recursion: 0 *)

let rec hash h n = if n = 0 then h else hash Int64.(add (mul h 31L) (of_int n)) (n - 1)
let rec hash32 h n = if n = 0 then h else hash32 Int32.(add (mul h 31l) (of_int n)) (n - 1)
let () = Measure.per_iteration "boxed integers" (fun n -> (hash 1L n, hash32 1l n))
(* expect: boxed integers: 0 *)

let rec fibonacci pair n =
  let a, b = pair in
  if n = 0 then a else fibonacci (b, a + b) (n - 1)
(* decision: kind=alloc caller=fibonacci outcome=removed *)
let () = Measure.per_iteration "tuple" (fun n -> fibonacci (0, 1) n)
(* expect: tuple: 0 *)

type body = { position : float; speed : float }
type tally = { count : int; mean : float }

let rec fall body n =
  if n = 0 then body else fall { position = body.position +. body.speed; speed = body.speed +. 1. } (n - 1)

let rec tally t n = if n = 0 then t else tally { count = t.count + 1; mean = t.mean +. 0.5 } (n - 1)

let () =
  Measure.per_iteration "records" (fun n ->
      (fall { position = 0.; speed = 0. } n, tally { count = 0; mean = 0. } n))
(* expect: records: 0 *)

let across_units n =
  let total = ref 0. in
  for i = 1 to n do
    let tens, units = Library.split i in
    total := !total +. Library.norm (float tens) (float units)
  done;
  !total
(* decision: caller=across_units function=Library.norm outcome=not_inlined reason=never_attribute *)
(* ir across_units: :float = call Library.norm *)
let () = Measure.per_iteration "across units" across_units
(* expect: across units: 0 *)

let arrays = Array.init 301 (fun n -> Array.init n float)
let[@inline never] array_total values = Some (Array.fold_left ( +. ) 0. values)
let () = Measure.per_iteration "boxed after the loop" (fun n -> array_total arrays.(n))
(* expect: boxed after the loop: 0 *)

type tree = Leaf | Node of tree * float * tree

let trees = Array.init 301 (fun n -> Array.fold_left (fun t x -> Node (Node (Leaf, x, Leaf), x, t)) Leaf arrays.(n))
let rec weigh total = function Leaf -> total | Node (l, x, r) -> weigh (weigh (total +. x) l) r
let () = Measure.per_iteration "partly a loop" (fun n -> weigh 0. trees.(n))
(* expect: partly a loop: 0 *)

let rec up x n = if n = 0 then 0. else x +. down (x *. 1.5) (n - 1)
and down x n = if n = 0 then 1. else x -. up (x /. 2.) (n - 1)
let () = Measure.per_iteration "mutual recursion" (fun n -> up 1. n)
(* expect: mutual recursion: 0 *)

let rotate n =
  let z = ref Complex.one in
  for _ = 1 to n do z := Complex.add (Complex.mul !z Complex.i) Complex.one done;
  !z.re
let () = Measure.per_iteration "record in a for loop" rotate
(* expect: record in a for loop: 0 *)

let[@inline never] tally n =
  let state = ref (0, 0.) in
  for _ = 1 to n do
    for j = 1 to 3 do state := (fst !state + j, snd !state +. 1.) done
  done;
  !state
let () = Measure.per_iteration "tuple returned from a nest" tally
(* expect: tuple returned from a nest: 0 *)

let rec fibonacci n = if n = 0 then (0., 1.) else let a, b = fibonacci (n - 1) in (b, a +. b)
let () = Measure.per_iteration "constant base case" fibonacci
(* expect: constant base case: 0 *)

let lists = Array.map Array.to_list arrays
let () = Measure.per_iteration "fold_right" (fun n -> List.fold_right (fun x sum -> x +. sum) lists.(n) 0.)
(* expect: fold_right: 0 *)

let () = Measure.per_iteration "polymorphic max" (fun n -> Array.fold_left max 0. arrays.(n))
(* expect: polymorphic max: 0 *)

let[@inline never] clamp x = if x < 0. then 0. else if x > 9. then 9. else x
let clamped n =
  let total = ref 0. in
  for i = 1 to n do total := !total +. clamp (float i) done;
  !total
let () = Measure.per_iteration "parameter as result" clamped
(* expect: parameter as result: 0 *)

type particle = { px : float; py : float; pz : float; vx : float; vy : float; vz : float }
let[@inline never] move p = { p with px = p.px +. p.vx; py = p.py +. p.vy; pz = p.pz +. p.vz }
let travel n =
  let p = ref { px = 0.; py = 0.; pz = 0.; vx = 1.; vy = 2.; vz = 3. } in
  for _ = 1 to n do p := move !p done;
  !p.pz
let () = Measure.per_iteration "six floats" travel; Printf.printf "%.0f\n" (travel 5)
(* expect: six floats: 0 *)
(* expect: 15 *)
