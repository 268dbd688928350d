(* Libraries use [Obj.magic 0] as a null or a dummy of a type that has only blocks. *)
type node = { key : int; weight : float }
let null : node = Obj.magic 0
let[@inline never] key (n : node) = if n == null then 0 else n.key
let[@inline never] first (p : int * int) = if Obj.is_int (Obj.repr p) then 0 else fst p
let[@inline never] length (s : string) = if s == Obj.magic 0 then 0 else String.length s

let[@inline never] last n =
  let best : (int * float) ref = ref (Obj.magic 0) in
  for i = 1 to n do best := (i, float i) done;
  if n > 0 then fst !best else 0

let () =
  Printf.printf "%d %d %d %d %d %d\n" (key null) (key { key = 1; weight = 0. }) (first (Obj.magic 0))
    (length (Obj.magic 0)) (last 0) (last 3)
(* expect: 0 1 0 0 0 3 *)

let[@inline never] last_or_null n =
  let best : (int * float) ref = ref (Obj.magic 0) in
  let i = ref 0 in
  while !i < n do incr i; best := (!i, 0.5) done;
  !best

let () = Printf.printf "%d %d\n" (first (Obj.magic (last_or_null 0))) (fst (last_or_null 3));
  Printf.printf "%b\n" (Obj.is_int (Obj.repr (last_or_null 0)))
(* expect: 0 3 *)
(* expect: true *)
