type _ tag = Int : int tag | Bool : bool tag
type empty = |

let wildcard : int tag -> int = function Int -> 0 | _ -> 1 (* warning 56 here *)
let inner : (int, empty) result -> int = function Ok n -> n | Error _ -> 1 (* warning 56 here *)
let paired : type a. a tag * a tag -> int = function
  | Int, Int -> 0
  | Bool, Bool -> 1
  | _ -> 2 (* warning 56 here *)

let redundant : int tag -> int = function Int -> 0 | Int -> 1 (* warning 11 here *)
let refuted : int tag -> int = function Int -> 0 | _ -> .
let reachable : type a. a tag -> int = function Int -> 0 | _ -> 1
let guarded : int tag -> int = function Int when Sys.word_size = 0 -> 0 | _ -> 1
let silenced : int tag -> int = (function Int -> 0 | _ -> 1) [@warning "-56"]
