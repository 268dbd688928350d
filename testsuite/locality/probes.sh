# shellcheck shell=bash
# INLAY_PROBES enables probes, inlined copies too, and each has a note for tracers.
cp "$HERE/probes.ml" .
for level in ${LEVELS:--O0 -O3}; do
    inlayc "$level" probes.ml -o program
    prints $'closed\nstep 1\n2 0.5\ntrue true' env INLAY_PROBES=other,step ./program
    exits 2 env INLAY_PROBES=fatal ./program
    contains stderr 'Failure("enabled")'
    readelf -n program >notes
    for name in step closed fatal several; do contains notes "Name: $name"; done
done

printf 'let f () = [%%probe "%0101d" ()]\n' 0 >long.ml
exits 0 inlayc -c long.ml
contains stderr 'longer than 100 characters'
