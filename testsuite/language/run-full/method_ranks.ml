(* One call meets tables of different sizes, in which its method has different ranks. *)
let lone = object method z = 1 end
let wide = object method a = 0 method b = 0 method c = 0 method d = 0 method z = 20 end
let first = object method z = 300 method zz = 0 method zzz = 0 end
let[@inline never] z o = o#z

let () =
  for _ = 1 to 2 do
    List.iter (Printf.printf "%d ") [ z wide; z lone; z lone; z first; z wide; z first; z lone ];
    print_newline ()
  done
