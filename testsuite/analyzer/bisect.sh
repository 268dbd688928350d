# Among 200 flips, the profile ranks the hot one first and bisection finds it.
write_sources() {
    mkdir "$1"
    for i in {1..200}; do echo "let$2 f$i x = (x, x + $i)"; done >"$1/lib.ml"
    {
        for i in {1..200}; do
            echo "let[@inline never] g$i n = for x = 1 to n do ignore (Sys.opaque_identity (Hashtbl.hash (Lib.f$i x = (0, 0)))) done"
        done
        for i in {1..200}; do echo "let () = g$i (Sys.opaque_identity $((i == 137 ? 100000 : 3)))"; done
    } >"$1/main.ml"
    (cd "$1" && inlayc -O3 -inlining-report -inlining-profile lib.ml main.ml -o main && ./main)
}
write_sources base ""
write_sources new "[@inline never]"
inlay diff --json base new --profile base/inlay.profile --profile new/inlay.profile >diff.json
prints '[200,"Lib.f137"]' jq -c '[(.causes | length), .causes[0].cause]' diff.json

mkdir work
cp new/*.ml work
cd work || exit
# calls F...: fails if the program still calls all of these.
cat >calls <<'END'
#!/bin/sh
inlayc -O3 -S -c lib.ml main.ml || exit 125
for callee; do grep -Eq "(call|jmp).*Lib[._]+$callee([^0-9]|\$)" main.s || exit 0; done
exit 1
END
chmod +x calls
exits 0 inlay bisect --json ../base ../new --run "./calls f137"
contains stderr "build 3"
mv stdout found.json
prints '[["Lib.f137","inlined","not_inlined"],true]' \
    jq -c '[(.flips[] | [.function, .before, .after]), .builds <= 20]' found.json

exits 1 inlay bisect ../base ../new --run false
contains stdout "do not explain"
exits 1 inlay bisect ../base ../new --run true
contains stdout "no failure"
refuses "stops the search" inlay bisect ../base ../new --run "exit 130"

# Undoing a flip makes its caller large, which must not flip the calls to that one in turn.
mkdir -p ../nested/{base,new}
cd ../nested || exit
for version in base new; do
    {
        printf 'let inner x = '
        [[ $version == base ]] || printf 'if x < 0 then Printf.printf "%%d" (x * %d); ' {1..30}
        printf 'x + 1\nlet middle x = inner x * 2\nlet outer x = middle x + 3\n'
    } >$version/m.ml
    (cd $version && inlayc -c -O3 -inlining-report m.ml)
done
cp new/m.ml .
exits 0 inlay bisect --json base new --run 'inlayc -c -O3 -w +55 -warn-error +55 -inlining-report m.ml &&
    inlay check m.inlay.jsonl --require-inlined inner --require-inlined middle'
mv stdout found.json
prints '[["M.inner","M.middle"]]' jq -c '[.flips[] | [.function, .caller]]' found.json
