type span = { lo : int; hi : int; name : string @@ global }
let make lo hi = exclave_ { lo; hi; name = string_of_int lo }
let same x = x
let width s = s.hi - s.lo
let iter f s = for i = s.lo to s.hi do f i done
external first : ('a * 'b[@local_opt]) -> ('a[@local_opt]) = "%field0"
external cell : int -> (int ref[@local_opt]) = "%makemutable"
