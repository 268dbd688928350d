#!/usr/bin/env bash
# Fuzzes the compiler, starting from the phrases of the tests. Findings are left in WORK_DIR.
#
# usage: run.sh FUZZER LIBRARY_DIR WORK_DIR SECONDS
set -eu
root=$(realpath "$(dirname "$0")/../../..") fuzzer=$(realpath "$1") library=$(realpath "$2")
mkdir -p "$3"/{corpus,seeds} && cd "$3"

find "$root/testsuite" -name '*.ml' -exec awk '
    FNR == 1 || (/^$/ && bytes > 300) { close(seed); seed = "seeds/" ++count; bytes = 0 }
    { print > seed; bytes += length }' {} +
grep -oP 'X\(\w+, \K"[^"\\ ]+"' "$root/compiler/syntax/token.h" >tokens

ulimit -s 1000000
INLAYC_FLAGS="-nostdlib -I '$library' -o fuzzed.cmx" exec "$fuzzer" corpus seeds -dict=tokens \
    -max_len=2000 -timeout=20 -close_fd_mask=3 -print_final_stats=1 -max_total_time="$4"
