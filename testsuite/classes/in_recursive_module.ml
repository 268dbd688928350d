(* The library fills in the placeholder of a class, which must be as long as it expects. *)
module rec Tree : sig
  class node : int -> object method depth : int end
  val make : int -> node
end = struct
  class node n = object method depth = if n = 0 then 0 else 1 + (Tree.make (n - 1))#depth end
  let make n = new Tree.node n
end

let () = print_int (Tree.make 3)#depth
(* expect: 3 *)
