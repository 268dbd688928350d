# A backtrace names every function, whether it was inlined or not.
cat >trace.ml <<'END'
let[@inline] check n = if n > 0 then raise Exit else n
let[@inline] twice n = 2 * check n
let[@inline never] run n = 1 + twice n
let[@inline never] guard n = try run n with Exit as e -> print_newline (); raise e
let () = print_int (guard (Array.length Sys.argv))
END
frames() { sed -n 's/ in file "trace.ml"\(.*\), characters.*/\1/p' stderr; }

inlayc -O3 -g trace.ml -o trace
OCAMLRUNPARAM=b exits 2 ./trace
contains stderr 'Fatal error: exception Stdlib.Exit'
diff <(frames) - <<'END'
Raised at Trace.check (inlined), line 1
Called from Trace.twice (inlined), line 2
Called from Trace.run, line 3
Called from Trace.guard, line 4
Re-raised at Trace.guard, line 4
Called from Trace, line 5
END

frames | sed 's/ (inlined)//' >inlined
inlayc -O0 -g trace.ml -o trace
OCAMLRUNPARAM=b exits 2 ./trace
diff <(frames) inlined
