let[@inline] clamp low high (i : int) = if i < low then low else if i > high then high else i
