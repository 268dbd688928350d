# Every picture and report works on other compilers' records, and invents no figures.
data=$ROOT/testsuite/foreign/data
for records in {c,cpp}/VERSION/{clang22,gcc16} ocaml/VERSION/{oxcaml,flambda}; do
    base=$data/${records/VERSION/base}
    pr=$data/${records/VERSION/pr}
    inlay graph "$base" "$pr" -o flips.dot
    inlay report "$base" "$pr" -o change.md -o change.sarif -o change.html
    inlay report "$pr" -o single.md -o single.sarif -o single.html
    contains flips.dot "inlined → not inlined"
    for file in change.{md,sarif,html}; do contains "$file" "is no longer inlined"; done
    contains single.sarif '"ruleId": "not-inlined"'
    for file in flips.dot change.md single.md; do
        ! grep -E '\bnan\b|\bsize 0\b|\b0 (bytes|times)' "$file" || fail "$records: $file invents a figure"
    done
done
