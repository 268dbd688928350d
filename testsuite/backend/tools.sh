# shellcheck shell=bash
# What the system's tools make of our objects: nm, the assembler and gdb.
cat >walk.ml <<'END'
exception Stop of int

let[@inline never] leaf n =
  if n > 2 then raise (Stop n) else n

let[@inline never] rec descend n =
  if n = 0 then leaf n + 1
  else 1 + descend (n - 1)

let[@inline never] guarded table n =
  try descend table.(n) * 2 with Stop k -> k

let classify = function 0 -> 1.5 | 1 -> sqrt 2. | 2 -> -0. | 3 -> float (leaf 1) | 5 -> 7. | _ -> nan
let () = Printf.printf "%d %g\n" (guarded [| 2 |] 0) (classify (Array.length Sys.argv))
END
inlayc -O3 -g -S -inlining-report walk.ml -o walk
prints "6 1.41421" ./walk

# The log's bytes are the symbols' sizes.
jq -r 'select(.type == "function" and .symbol) | "\(.symbol) \(.bytes)"' walk.inlay.jsonl | sort >logged
nm -S -t d walk.o | awk '$3 == "T" { print $4, $2 + 0 }' | sort >measured
contains measured camlWalk.descend
diff logged measured

# The assembly text links to the same code and data.
mkdir assembled
cp walk.cmx assembled
cc -c walk.s -o assembled/walk.o
inlayc walk.cmx -o direct
inlayc assembled/walk.cmx -o assembled/walk
for section in .text .data .rodata; do
    objcopy -O binary -j "$section" direct direct.bytes
    objcopy -O binary -j "$section" assembled/walk assembled.bytes
    cmp direct.bytes assembled.bytes
done

# A breakpoint by line, and a stack that unwinds through frames with and without a trap.
gdb -nx -batch -ex 'break walk.ml:4' -ex run -ex backtrace ./walk >session 2>&1
sed -n 's/^#.* caml\(Walk[^ ]*\) .* at \(.*\)/\1 \2/p' session >frames
diff frames - <<'END'
Walk.leaf walk.ml:4
Walk.descend walk.ml:7
Walk.descend walk.ml:8
Walk.descend walk.ml:8
Walk.guarded walk.ml:11
Walk..entry walk.ml:14
END
