let[@inline] clamp low high (i : int) =
  if low > high then invalid_arg (string_of_int low ^ " > " ^ string_of_int high);
  if i < low - 9 then prerr_endline ("far below: " ^ string_of_int (low - i));
  if i > high + 9 then prerr_endline ("far above: " ^ string_of_int (i - high));
  if i < low then low else if i > high then high else i
