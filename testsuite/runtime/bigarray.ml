(* Views share their elements, and outlive the array that they came from. *)
open Bigarray

let[@inline never] middle_row () =
  let grid = Array2.init float32 c_layout 3 4 (fun i j -> float ((10 * i) + j)) in
  let row = Array2.slice_left grid 1 in
  grid.{1, 2} <- 0.5;
  row

let () =
  let row = middle_row () in
  Gc.full_major ();
  Printf.printf "%g %g %d\n" row.{0} row.{2} (Array1.dim row)
(* expect: 10 0.5 4 *)

let () =
  let bytes = Array1.of_array int8_signed c_layout [| 1; 200; 3; 4; 5; 6 |] in
  let columns = Array2.change_layout (reshape_2 (genarray_of_array1 bytes) 2 3) fortran_layout in
  Array1.fill (Array1.sub bytes 4 2) 9;
  Printf.printf "%d %d\n" columns.{2, 1} columns.{3, 2};
  try print_int columns.{0, 1} with Invalid_argument reason -> print_endline reason
(* expect: -56 9 *)
(* expect: index out of bounds *)

let () =
  let make re = Array1.of_array complex64 c_layout [| { Complex.re; im = 1. } |] in
  Printf.printf "%b %b %b\n" (make 1. = make 1.) (make 1. < make 2.)
    (Hashtbl.hash (make 1.) = Hashtbl.hash (make 1.))
(* expect: true true true *)
