type t = { amount : float; scale : float }

let trace label m =
  if Config.debug then begin
    for i = 0 to 2 do Printf.eprintf "%s %d: %f %f\n" label i m.amount m.scale done;
    Printf.eprintf "%s: %s %s\n" label (string_of_float m.amount) (string_of_float m.scale);
    Printf.eprintf "%s: %s %s\n" label (string_of_float (m.amount *. 2.)) (string_of_float m.scale);
    Printf.eprintf "%s: %s %s\n" label (string_of_float (m.amount *. 3.)) (string_of_float m.scale)
  end

let make amount = { amount; scale = 1. }

let add a b =
  trace "add" a;
  { amount = a.amount +. b.amount; scale = a.scale }

let value m = m.amount *. m.scale

let scramble n =
  let n = (n * 31) lxor (n lsr 3) + (n * 17) lxor (n lsr 5) + (n * 13) lxor (n lsr 7) in
  let n = (n * 37) lxor (n lsr 4) + (n * 19) lxor (n lsr 6) + (n * 11) lxor (n lsr 8) in
  let n = (n * 41) lxor (n lsr 2) + (n * 23) lxor (n lsr 9) + (n * 29) lxor (n lsr 1) in
  let n = (n * 43) lxor (n lsr 3) + (n * 47) lxor (n lsr 5) + (n * 53) lxor (n lsr 7) in
  (n * 59) lxor (n lsr 4) + (n * 61) lxor (n lsr 6) + (n * 67) lxor (n lsr 8)

let checksum n = scramble n land 0xffff
