(* A bigarray outlives the last access to its data, though only the data's address is needed. *)
let finalised = ref false

let[@inline never] last_use () =
  let table = Bigarray.(Array1.create int c_layout 2) in
  Gc.finalise (fun _ -> finalised := true) table;
  Bigarray.Array1.unsafe_set table 0 1;
  let litter = ref [] in
  for i = 1 to 2_000_000 do
    litter := i :: (if i land 0xFFFFF = 0 then [] else !litter)
  done;
  let too_early = !finalised in
  Bigarray.Array1.unsafe_set table 1 (List.length !litter);
  too_early

let () = print_string (if last_use () then "freed in use" else "alive")

(* expect: alive *)
(* no stress: the list is long so that a whole major collection passes *)
