(* flags: -w +44+45-33-66 *)
type colour = Red | Green
type point = { x : int }
let size = 1

module Other = struct
  type light = Red | Amber
  type vector = { x : float }
  let size = 2
  let fresh = 3
  module List = struct end
end

module Same = struct type t = colour = Red | Green end

let value = let open Other in size + size (* warning 44 here *)
let constructor = Other.(Red) (* warning 45 here *)
let label = let open Other in { x = 1. } (* warning 45 here *)
let pattern = function Other.(Red) -> 0 | _ -> 1 (* warning 45 here *)
module Module = struct open Other include List end (* warning 44 here *)
(* message: hides an earlier value size *)

let unused_names = let open Other in (fresh, Amber)
let intended = let open! Other in (size, Red)
let same_type = let open Same in Red
let earlier_by_type : colour = let open Other in Red
let rebound = let open Other in let size = fresh in size
