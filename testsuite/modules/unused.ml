(* flags: -w +32+33+34+36+37+38+60+66+67+69 *)
open Buffer (* warning 33 here *)
open! Either (* warning 66 here *)
open Printf

module Hidden : sig
  val run : unit -> string
end = struct
  let idle = 1 (* warning 32 here *)
  let rec spins n = spins n (* warning 32 here *)
  let _quiet = 2
  let[@warning "-32"] excused = 3

  type name = string (* warning 34 here *)

  type colour =
    | Red
    | Green (* warning 37 here *)
    | Blue (* warning 37 here *)

  type cell = {
    value : colour;
    spare : int; (* warning 69 here *)
    mutable fixed : int; (* warning 69 here *)
  }

  exception Never (* warning 38 here *)

  module Empty = struct end (* warning 60 here *)

  let run () =
    let cell = { value = Red; spare = 0; fixed = 1 } in
    match cell.value with Green -> "" | _ -> sprintf "%d" cell.fixed
end

class base = object end

class derived = object
  inherit base as super (* warning 36 here *)
end

module Old = struct
  type t = int [@@deprecated]
end

type fresh = Old.t (* warning 3 here *)

module type Quiet = sig
  val x : Old.t [@@alert "-deprecated"]
end

module rec Loud : sig
  val x : unit -> Old.t (* warning 3 here *)
end =
  Loud

let exported = 4

(* message: constructor Green appears in patterns, but is never used to build values *)
(* message: record field spare is never read *)
(* message: record field fixed is mutable, but is never mutated *)

module type Constant = functor (Ignored : sig end) -> sig end (* warning 67 here *)
