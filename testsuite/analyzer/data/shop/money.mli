type t = { amount : float; scale : float }

val make : float -> t
val add : t -> t -> t
val value : t -> float
val checksum : int -> int
