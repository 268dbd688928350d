let f = function Some 0 -> 0 | None -> 1 | _ -> . (* error here *)
(* error: This match case could not be refuted. *)
