# One batch of the differential fuzzer; `make fuzz` runs two hundred.
"$BUILD/tests/fuzz-programs" "$BUILD/bin/inlayc" "$ROOT/testsuite/fuzz/programs/prelude.ml" 0 100 | tee report
contains report '100 programs agree'
