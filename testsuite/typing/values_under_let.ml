(* A let is a value when what it binds is one, whatever the form of its pattern. *)
type 'a box = Box of 'a

let plain = let a = let b = 1 in b in fun x -> (a, x)
let matched = let (Box a) = Box 1 in fun x -> (a, x)
let computed = let a = let b = succ 1 in b in fun x -> (a, x)
let () = ignore (plain 'a', plain "b", matched 'a', matched "b", computed 'a')
let _ = computed "b" (* error here *)
