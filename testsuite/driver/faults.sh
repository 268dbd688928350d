# A failure leaves no half-written artifact, no temporary file and no stale log.
mkdir project
cd project || exit
seq 2000 | sed 's/.*/let f& x = x + &/' >big.ml
echo 'let () = print_int (Big.f7 1)' >main.ml
files() { find . -type f ! -name stdout ! -name stderr -printf '%f\n' | sort | xargs; }

limited() (ulimit -f 1 && inlayc "$@")
refuses 'File too large' limited -c -inlining-report big.ml
[[ $(files) == 'big.ml main.ml' ]]
refuses 'Cannot write absent/big' inlayc -c big.ml -o absent/big.cmx

inlayc -c -inlining-report big.ml
[[ -e big.inlay.jsonl ]]
inlayc -c big.ml main.ml
[[ ! -e big.inlay.jsonl ]]

complete=$(files)
refuses 'No space left on device' inlayc big.cmx main.cmx -o /dev/full
refuses 'false failed with status 1' inlayc -cc false big.cmx main.cmx -o main
refuses 'Cannot run no-such-compiler' inlayc -cc no-such-compiler big.cmx main.cmx -o main

# This linker writes half of its output, then kills inlayc.
# shellcheck disable=SC2016
echo 'echo partial >"$2"; kill -KILL $PPID' >../killer
exits 137 inlayc -cc 'sh ../killer' big.cmx main.cmx -o main
[[ $(files) == "$complete" ]]

# Compilations of one file may race.
racers=()
for _ in 1 2 3 4; do
    inlayc -c -inlining-report big.ml &
    racers+=($!)
done
for racer in "${racers[@]}"; do wait "$racer"; done
inlayc big.cmx main.cmx -o main
prints 8 ./main

# A compilation waits while a rival writes its artifacts, so a log is that of its object.
exits 124 flock . timeout 1 inlayc -c -inlining-report main.ml
[[ ! -e main.inlay.jsonl ]]
