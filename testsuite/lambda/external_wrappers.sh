# A signature that exports an external as a value makes a function, which the log names after it.
cat >prims.ml <<'END'
(* The externals are not on the first line. *)
external negate : int -> int = "%negint"
module Inner = struct
  external size : string -> int = "%string_length"
end
module Again : sig val size : string -> int end = Inner
module Borrowed : sig val length : string -> int end = String
END
cat >prims.mli <<'END'
val negate : int -> int
module Inner : sig val size : string -> int end
module Again : sig val size : string -> int end
module Borrowed : sig val length : string -> int end
END
echo 'let () = print_int Prims.(negate (Inner.size "a" + Again.size "b" + Borrowed.length "c"))' >main.ml
inlayc -inlining-report prims.mli prims.ml main.ml -o main
prints -3 ./main

for place in 'Prims.negate 2' 'Prims.Inner.size 4' 'Prims.Inner.size#2 4' 'Prims.Borrowed.(length) 7'; do
    grep -F "{\"type\":\"function\",\"name\":\"${place% *}\"" prims.inlay.jsonl >record
    contains record "\"span\":[${place#* },"
done
contains main.inlay.jsonl '"function":"Prims.negate"'
