(* Dividing by a constant agrees with dividing by the same number when it is unknown. *)
let hide = Sys.opaque_identity

let edges divisor =
  let around n = [ n - 1; n; n + 1; -n - 1; -n; 1 - n ] in
  List.concat_map around [ 0; divisor; 7 * divisor; max_int; max_int / divisor * divisor ]

let wrong = ref 0

let[@inline always] check divisor =
  let wide = Int64.of_int divisor in
  List.iter
    (fun n ->
      if n / divisor <> n / hide divisor || n mod divisor <> n mod hide divisor then incr wrong;
      List.iter
        (fun n ->
          if Int64.div n wide <> Int64.div n (hide wide) || Int64.rem n wide <> Int64.rem n (hide wide)
          then incr wrong)
        Int64.[ of_int n; add (of_int n) (of_int n); add min_int (of_int n) ])
    (edges divisor)

let () =
  check 1;
  check (-1);
  check 2;
  check (-2);
  check 3;
  check 7;
  check (-10);
  check 641;
  check 4096;
  check 1_000_000_007;
  check 0x1_0000_0001;
  check max_int;
  check min_int;
  Printf.printf "%d wrong, %Ld\n" !wrong (Int64.div Int64.min_int (hide (-1L)))

(* expect: 0 wrong, -9223372036854775808 *)
