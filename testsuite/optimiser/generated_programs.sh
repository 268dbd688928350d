# One batch of the differential fuzzer; `make fuzz` runs two hundred.
prints '100 programs agree' "$BUILD/tests/fuzz-programs" "$BUILD/bin/inlayc" \
    "$ROOT/testsuite/fuzz/programs/prelude.ml" 0 100
