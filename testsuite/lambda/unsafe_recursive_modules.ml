module rec A : sig val x : int end = struct let x = B.x end (* error here *)
and B : sig val x : int end = struct let x = A.x end
(* error: Cannot safely evaluate the definition *)
