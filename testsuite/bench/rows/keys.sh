# shellcheck shell=bash
# The terminal UI's time for a key, on the standard library's logs and a screen of 200 by 60.
# The slowest key is held against a frame of 16 ms.
for level in O2 O3; do
    # A copy of the compiler keeps its library beside it.
    install -D "$BUILD/bin/inlayc" $level/bin/inlayc
    "$ROOT/stdlib/build.sh" "$(ocamlopt -where)" $level/source $level/bin/inlayc -$level -inlining-report
done

time_keys() {
    local label=$1 keys median worst slowest
    shift
    read -r keys median worst slowest < <(
        for ((round = 0; round < ${RUNS:-5}; round++)); do
            { TERM=xterm-256color COLUMNS=200 LINES=60 "$BUILD/bench/key-latency" "$@" >screen; } 2>&1
        done | sort -k3,3g
    )
    row "$label" "$keys" "$median" "$worst" "$(ratio "$worst" 16)" "$slowest"
}

row "Terminal UI, ms a key" keys median greatest "of 16 ms" slowest
time_keys "stdlib" O3/lib
time_keys "stdlib, -O2 against -O3" O2/lib O3/lib
