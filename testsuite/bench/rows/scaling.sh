# shellcheck shell=bash
# What ten times as much generated code costs to compile, in time and in memory.
generate=$ROOT/testsuite/size/data/generate.sh

row "Generated code, -O3" seconds growth MB growth
for case in functions:30000 types:30000 bindings:50000 list:100000 integer_match:10000; do
    shape=${case%:*} size=${case#*:}
    "$generate" "$shape" $((size / 10)) >small.ml
    "$generate" "$shape" "$size" >large.ml
    read -r small large < <(RUNS=${RUNS:-3} race "inlayc -O3 -c small.ml" "inlayc -O3 -c large.ml")
    peak=$(megabytes inlayc -O3 -c large.ml)
    row "$shape, $size" "$large" "$(ratio "$large" "$small")" "$peak" \
        "$(ratio "$peak" "$(megabytes inlayc -O3 -c small.ml)")"
done
