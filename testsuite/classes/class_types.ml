(* A coercion without a source type tells the name of a class from its type of self. *)
class type ['a] source = object
  method value : 'a
  method notify : ('a source -> bool) -> bool
end

class ['a] settable (value : 'a) = object (self)
  val mutable value = value
  method value = value
  method set next = value <- next
  method notify (f : 'a source -> bool) = f (self :> 'a source)
end

let forget (s : 'a settable) = (s :> _ source)
let () = print_endline (string_of_bool ((forget (new settable 1))#notify (fun s -> s#value = 1)))
(* expect: true *)

class type named = object method twin : named method name : string end

class person name = object
  val name = name
  method name = name
  method age = 3
  method twin = ({< name = name ^ "'" >} :> named)
end

let () = print_endline (new person "a")#twin#twin#name
(* expect: a'' *)

class type counter = object ('self) method next : 'self method count : int end

class stepper = object
  val count = 0
  method count = count
  method next = {< count = count + 1 >}
  method reset = {< count = 0 >}
end

let as_counter c = (c :> counter)
let () = print_int (as_counter (new stepper))#next#next#count
(* expect: 2 *)

(* A class type may give an inherited variable another type. *)
class type base = object val handle : [ `Base ] list end
class type derived = object inherit base val handle : [ `Base | `Derived ] list end
class widget : derived = object val handle = [ `Derived ] end
