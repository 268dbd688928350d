type span = { lo : int; hi : int; global_ name : string }
val make : int -> int -> span @ local
val same : 'a @ local -> 'a @ local
val width : local_ span -> int
val iter : (int -> unit) @ local -> span @ local -> unit
external first : ('a * 'b[@local_opt]) -> ('a[@local_opt]) = "%field0"
val cell : int -> local_ int ref
