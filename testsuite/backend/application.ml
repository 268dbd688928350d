(* Unknown functions of every shape get their arguments in order, while the collector moves the
   ones that wait. *)
let hide = Sys.opaque_identity
let box n = hide (ref n)

let[@inline never] churn f =
  ignore (hide (List.init 100 Fun.id));
  hide f

let digits = List.fold_left (fun n digit -> (10 * n) + !digit) 0
let finish a b c d e f g = digits [ a; b; c; d; e; f; g ]

let shapes =
  [
    finish;
    (fun a -> churn (fun b c d e f g -> finish a b c d e f g));
    (fun a b -> churn (fun c d e f g -> finish a b c d e f g));
    (fun a b c -> churn (fun d -> churn (fun e f g -> finish a b c d e f g)));
    (fun a b c d -> churn (fun e f -> churn (fun g -> finish a b c d e f g)));
    (fun a b c d e -> churn (fun f g -> finish a b c d e f g));
    (fun a -> churn (fun b -> churn (fun c -> churn (fun d e -> churn (finish a b c d e)))));
  ]

let ways =
  [
    (fun f -> f (box 1) (box 2) (box 3) (box 4) (box 5) (box 6) (box 7));
    (fun f -> hide (f (box 1) (box 2) (box 3) (box 4) (box 5) (box 6)) (box 7));
    (fun f -> hide (f (box 1) (box 2) (box 3) (box 4) (box 5)) (box 6) (box 7));
    (fun f -> hide (f (box 1) (box 2) (box 3) (box 4)) (box 5) (box 6) (box 7));
    (fun f -> hide (f (box 1) (box 2) (box 3)) (box 4) (box 5) (box 6) (box 7));
    (fun f -> hide (f (box 1) (box 2)) (box 3) (box 4) (box 5) (box 6) (box 7));
    (fun f -> hide (f (box 1)) (box 2) (box 3) (box 4) (box 5) (box 6) (box 7));
  ]

let () =
  List.concat_map (fun way -> List.map (fun shape -> hide way (hide shape)) shapes) ways
  |> List.sort_uniq compare
  |> List.iter (Printf.printf "%d\n")

(* expect: 1234567 *)
