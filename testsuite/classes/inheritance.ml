(* Late binding, ancestors, hiding, initializers and the order in which they run. *)
let say = print_string

class virtual animal name = object (self)
  val mutable meals = 0
  method virtual sound : string
  method private label = name ^ string_of_int meals
  method feed = meals <- meals + 1
  method speak = self#label ^ ":" ^ self#sound
  initializer say "animal "
end

class dog ?(name = "rex") () = object
  inherit animal name
  method sound = "woof"
end

class loud = object method sound = "!" initializer say "loud " end

class puppy ~age = object
  inherit dog ~name:"pup" () as dog
  inherit! loud as loud
  val! mutable meals = age
  method! sound = dog#sound ^ loud#sound
  initializer say (string_of_int meals ^ "\n")
end

let () =
  let p = new puppy ~age:3 in
  p#feed;
  print_endline p#speak
(* expect: animal loud 3 *)
(* expect: pup4:woof! *)

(* What a class type hides is out of an heir's reach, even under the same name. *)
class sealed : object method total : int end = object (self)
  val base = 1
  method private extra = 10
  method total = base + self#extra
end

class heir = object (self)
  inherit sealed
  val base = 100
  method extra = 1000
  method both = self#total + base + self#extra
end

let () = Printf.printf "%d\n" (new heir)#both
(* expect: 1111 *)

(* An opening let runs once; one under a parameter runs for each object. *)
class counted =
  let made = ref 0 in
  fun (a, b) ->
    let serial = incr made; !made in
    object method show = Printf.sprintf "%d/%d:%d" serial !made (a + b) end

let () =
  let first = new counted (1, 2) in
  let second = new counted (3, 4) in
  print_endline (first#show ^ " " ^ second#show)
(* expect: 1/2:3 2/2:7 *)

class interval ~low ~high = object method width = high -. low end
class up_to_ten = interval ~high:10.

let () = Printf.printf "%.1f\n" (new up_to_ten ~low:2.5)#width
(* expect: 7.5 *)

class even n = object method holds : bool = n = 0 || (new odd (n - 1))#holds end
and odd n = object method holds = n > 0 && (new even (n - 1))#holds end

let () = Printf.printf "%b %b\n" (new even 10)#holds (new odd 10)#holds
(* expect: true false *)

module Scaled (X : sig val factor : int class base : object method get : int end end) = struct
  class scaled = object inherit X.base as base method! get = X.factor * base#get end
end

module Twice = Scaled (struct let factor = 2 class base = object method get = 21 end end)
module Thrice = Scaled (struct let factor = 3 class base = Twice.scaled end)

module rec Forward : sig class c : object method next : int end val make : unit -> c end = struct
  class c = object method next = 8 end
  let make () = new Forward.c
end

let () = Printf.printf "%d %d\n" (new Thrice.scaled)#get (Forward.make ())#next
(* expect: 126 8 *)
