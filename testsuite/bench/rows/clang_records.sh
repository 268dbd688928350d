# shellcheck shell=bash
# A diff of 29 MB of Clang's records, after a comment on top of the source, beside LLVM's own tool.
peer=$(find /usr/lib/llvm-*/share/opt-viewer -name opt-diff.py | tail -n 1)
mkdir base new
cp "$HERE/big.cpp" base
{ echo "// A comment." && cat base/big.cpp; } >new/big.cpp
for version in base new; do
    (cd $version && clang++ -std=c++17 -O2 -g -fsave-optimization-record -c big.cpp)
done
ours=$(seconds inlay diff --json base new)
changes=$(jq '[.causes[].flips[], .added[], .removed[]] | length' stdout)
theirs=$(seconds /usr/bin/python3 "$peer" --jobs 1 base new -o 'changes{}.yaml')
row "Diff of Clang records" seconds opt-diff faster changes opt-diff
row big.cpp "$ours" "$theirs" "$(ratio "$theirs" "$ours")" "$changes" "$(cat changes*.yaml | grep -c '^---')"
