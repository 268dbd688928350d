(* Prints a random, well-typed program that prints checksums. It keeps many integers, floats and
   blocks alive across loops, calls and handlers, to press on selection and register allocation.

   usage: generate SEED *)

let state = ref (int_of_string Sys.argv.(1))

let random bound =
  state := ((!state * 25214903917) + 11) land 0xFFFF_FFFF_FFFF;
  (!state lsr 17) mod bound

let pick items = List.nth items (random (List.length items))
let print = Printf.printf

type kind = Int | Float | Long | Pair | Cell | Float_cell
type scope = (string * kind) list

let kinds = [ Int; Int; Int; Int; Float; Float; Long; Pair ]
let names = ref 0
let functions : (string * kind list * kind) list ref = ref []

let fresh () =
  incr names;
  "v" ^ string_of_int !names

let constants =
  [ 0; 1; 2; 3; 4; 5; 7; 8; 9; 10; 16; 255; 256; 1000; 65537; -1; -2; -7; -64; 0x3FFF_FFFF;
    0x4000_0000; 0x7FFF_FFFF; 0x1_0000_0001; -0x4000_0001; max_int; min_int ]

let variables kind scope = List.filter_map (fun (v, k) -> if k = kind then Some v else None) scope

let leaf scope kind =
  match variables kind scope with
  | _ :: _ as found when random 5 > 0 -> print "%s" (pick found)
  | _ -> (
      match kind with
      | Int -> print "(%d)" (pick constants)
      | Float -> print "(%s)" (pick [ "0."; "1."; "-0.5"; "3.25"; "1e10"; "nan" ])
      | Long -> print "(%s)" (pick [ "0L"; "1L"; "-1L"; "12L"; "Int64.min_int"; "0x123456789ABL" ])
      | Pair | Cell | Float_cell -> print "(1, 2.)")

(* Each of the letters I, F, L, P and B after a $ becomes an expression of that type, and K a
   constant other than zero. *)
let rec expand scope depth template =
  let skip = ref false in
  print "(";
  String.iteri
    (fun i c ->
      if !skip then skip := false
      else if c <> '$' then print_char c
      else begin
        skip := true;
        match template.[i + 1] with
        | 'I' -> expression scope depth Int
        | 'F' -> expression scope depth Float
        | 'L' -> expression scope depth Long
        | 'P' -> expression scope depth Pair
        | 'K' -> print "(%d)" (pick (List.tl constants))
        | 'S' -> print "%d" (random 63)
        | _ -> condition scope depth
      end)
    template;
  print ")"

and condition scope depth =
  let relation = pick [ "="; "<>"; "<"; "<="; ">"; ">=" ] in
  expand scope (depth - 1)
    (pick
       [ "$I " ^ relation ^ " $I"; "$I " ^ relation ^ " $K"; "($F : float) " ^ relation ^ " $F";
         "($L : int64) " ^ relation ^ " $L"; "$I land $K = 0"; "$I mod 4 <> 0";
         (if depth > 0 then pick [ "not $B"; "$B && $B"; "$B || $B" ] else "$I > 0") ])

and operation = function
  | Int ->
      pick
        [ "$I + $I"; "$I + $K"; "$I - $I"; "$K - $I"; "$I * $I"; "$I * $K"; "$I / $K"; "$I mod $K";
          "$I / ($I lor 1)"; "$I mod ($I lor 1)"; "($I land 0xFFFF) / $K"; "$I land $I";
          "$I lor $I"; "$I lxor $I"; "$I lxor $K"; "$I lsl $S"; "$I lsr $S"; "$I asr $S";
          "$I lsl ($I land 31)"; "$I lsr ($I land 31)"; "$I asr ($I land 31)"; "Bool.to_int $B";
          "compare ($I : int) $I"; "compare ($F : float) $F"; "Int64.to_int $L"; "fst $P";
          "truncate (clamp $F)"; "table.($I land 7)"; "table.(($I land 3) + 2)"; "abs $I";
          "Char.code text.[$I land 15]"; "Hashtbl.hash $I"; "Int32.to_int (Int32.div (Int32.of_int $I) 7l)" ]
  | Float ->
      pick
        [ "$F +. $F"; "$F -. $F"; "$F *. $F"; "$F /. 3."; "-. $F"; "abs_float $F"; "sqrt $F";
          "float $I"; "snd $P"; "floor $F"; "clamp $F"; "reals.($I land 3)" ]
  | Long ->
      pick
        [ "Int64.add $L $L"; "Int64.sub $L $L"; "Int64.mul $L $L"; "Int64.of_int $I";
          "Int64.div $L (Int64.of_int $K)"; "Int64.rem $L (Int64.of_int $K)"; "Int64.logxor $L $L";
          "Int64.div $L (Int64.logor $L 1L)"; "Int64.shift_left $L $S";
          "Int64.shift_right $L ($I land 63)"; "Int64.shift_right_logical $L $S" ]
  | Pair | Cell | Float_cell -> pick [ "$I, $F"; "Sys.opaque_identity ($I, $F)" ]

and expression scope depth kind =
  let hole = match kind with Int -> "$I" | Float -> "$F" | Long -> "$L" | _ -> "$P" in
  let cells = variables (if kind = Int then Cell else Float_cell) scope in
  match if depth <= 0 then 0 else random 16 with
  | 0 | 1 -> if cells <> [] && kind <= Float && random 3 = 0 then print "!%s" (pick cells) else leaf scope kind
  | 2 | 3 -> expand scope (depth - 1) (Printf.sprintf "if $B then %s else %s" hole hole)
  | 4 ->
      let case _ = Printf.sprintf "| %d -> %s " (random 9 - 1) hole in
      expand scope (depth - 2)
        ("match $I land 7 with " ^ String.concat "" (List.init (random 7) case) ^ "| _ -> " ^ hole)
  | _ -> expand scope (depth - 1) (operation kind)

(* Effects happen only in statements, so the order of evaluation does not matter. *)
let rec statements scope depth count result =
  let continue scope = statements scope depth (count - 1) result in
  let bind kind rest =
    let v = fresh () in
    print "let %s = " v;
    rest ();
    print " in\n";
    continue ((v, kind) :: scope)
  in
  let nested scope kind =
    print "(";
    statements scope (depth - 1) (random 7) kind;
    print ")"
  in
  let effect template =
    expand scope 2 template;
    print ";\n";
    continue scope
  in
  let kind = pick kinds in
  if count = 0 then finish scope result
  else
    match random (if depth > 0 then 14 else 10) with
    | 0 -> bind Cell (fun () -> expand scope 2 "ref $I")
    | 1 -> bind Float_cell (fun () -> expand scope 2 "ref $F")
    | 2 when variables Cell scope <> [] -> effect (pick (variables Cell scope) ^ " := $I")
    | 3 when variables Float_cell scope <> [] -> effect (pick (variables Float_cell scope) ^ " := $F")
    | 4 -> effect (pick [ "if $I land 15 = 3 then raise (Stop $I)"; "table.($I land 7) <- $I"; "keep $P" ])
    | 5 when !functions <> [] ->
        let name, parameters, result = pick !functions in
        bind result (fun () ->
            print (if random 3 = 0 then "(Sys.opaque_identity %s)" else "%s") name;
            List.iter (fun kind -> print " "; expression scope 1 kind) parameters)
    | 10 ->
        bind kind (fun () ->
            print "if ";
            condition scope 2;
            print " then ";
            nested scope kind;
            print " else ";
            nested scope kind)
    | 11 ->
        bind kind (fun () ->
            let v = fresh () in
            print "try ";
            nested scope kind;
            print " with Stop %s -> " v;
            nested ((v, Int) :: scope) kind)
    | 12 | 13 ->
        let i = fresh () in
        print "for %s = 0 to %d do note " i (random 4);
        nested ((i, Int) :: scope) Int;
        print " done;\n";
        continue scope
    | _ -> bind kind (fun () -> expression scope 3 kind)

and finish scope result =
  List.iter
    (fun (v, kind) ->
      if random 3 = 0 then
        match kind with
        | Int -> print "note %s; " v
        | Cell -> print "note !%s; " v
        | Float -> print "note_float %s; " v
        | Float_cell -> print "note_float !%s; " v
        | Long -> print "note (Int64.to_int %s); " v
        | Pair -> print "note (fst %s); " v)
    scope;
  expression scope 2 result

let define () =
  let name = fresh () and result = pick kinds in
  let scope = List.init (1 + random (pick [ 4; 30 ])) (fun _ -> (fresh (), pick kinds)) in
  let annotate (v, kind) =
    Printf.sprintf "(%s : %s)" v
      (match kind with Int -> "int" | Float -> "float" | Long -> "int64" | _ -> "int * float")
  in
  print "let %s %s =\n" name (String.concat " " (List.map annotate scope));
  statements scope 2 (random 25) result;
  print "\n\nlet () = for i = 0 to 20 do try ignore (%s" name;
  List.iter (fun (_, kind) -> print " "; expression [ ("i", Int) ] 2 kind) scope;
  print ") with Stop n -> note n done; print_int !sum; print_newline ()\n\n";
  functions := (name, List.map snd scope, result) :: List.filteri (fun i _ -> i < 2) !functions;
  if random 3 = 0 then functions := []

let () =
  print_string
    {|exception Stop of int
let sum = ref 0
let note n = sum := (!sum * 31) + n
let clamp x = if abs_float x < 1e15 then x else 7.
let note_float x = note (truncate (clamp (x *. 64.)))
let table = [| 3; -1; 4; 1; -5; 9; 2; 6 |]
let reals = [| 0.25; -8.; 1e3; 17. |]
let text = "sixteen letters\255"
let kept = ref (0, 0.)
let keep pair = note (fst !kept); kept := pair

|};
  for _ = 1 to 8 do
    define ()
  done
