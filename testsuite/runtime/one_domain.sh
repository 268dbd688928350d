# A 5.x library has one domain, and an older one has no Domain at all.
cat >domain.ml <<'END'
type _ Effect.t += Ask : int Effect.t
let refused f = match f () with _ -> () | exception Failure reason -> print_endline reason
let () =
  let key = Domain.DLS.new_key (fun () -> 1) and count = Atomic.make 0 and lock = Mutex.create () in
  Domain.DLS.set key (Domain.DLS.get key + 1);
  Mutex.lock lock;
  Atomic.incr count;
  Printf.printf "%d %d %b\n" (Domain.DLS.get key) (Atomic.get count) (Mutex.try_lock lock);
  refused (fun () -> Domain.spawn ignore);
  refused (fun () -> Effect.perform Ask)
END
if [[ $(inlayc -version) == 4.* ]]; then
    refuses 'Unbound module Effect' inlayc domain.ml -o domain
else
    inlayc -O3 domain.ml -o domain
    exits 0 ./domain
    contains stdout '2 1 false'
    contains stdout 'Domain.spawn is not supported'
    contains stdout 'Effect handlers are not supported'
fi
