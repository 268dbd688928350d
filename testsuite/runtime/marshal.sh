# Marshal writes the bytes that OCaml writes, and reads them back.
cat >values.ml <<'END'
type shape = Dot | Box of { width : float; label : string } | Group of shape list
type point = { x : float; y : float }

let shared = String.make 40 's'
let rec ring = 1 :: 2 :: ring
let values =
  ( (0, 63, -1, 200, -40_000, 1 lsl 31, min_int),
    ("", shared, shared, String.make 300 'l'),
    (1.5, [| 0.25; -0. |], { x = 1.; y = 2. }, Array.make 300 0.5),
    (7l, -8L, 9n, Array.init 20 Option.some, `Tag 'c'),
    Group [ Dot; Box { width = 2.; label = shared } ],
    Bigarray.(Array2.of_array int16_signed fortran_layout [| [| 1; -2 |]; [| 3; 4 |] |]) )

let () =
  match Sys.argv with
  | [| _; "write" |] ->
    output_value stdout values;
    Marshal.to_channel stdout (shared, shared) [ No_sharing ];
    output_value stdout ring
  | _ ->
    let same = input_value stdin = values in
    let (left : string), right = input_value stdin in
    let cycle : int list = input_value stdin in
    Printf.printf "%b %b %b" same (left == right) (List.tl (List.tl cycle) == cycle)
END
ocamlopt values.ml -o reference
./reference write >theirs
inlayc -O3 values.ml -o values
./values write >ours
# OCaml 5 sets other bits in the header of a long block.
[[ $(inlayc -version) != 4.* ]] || cmp ours theirs
prints 'true false true' ./values <theirs
