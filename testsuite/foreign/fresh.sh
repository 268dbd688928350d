# Records that the installed gcc and clang make now.
# shellcheck source=/dev/null
source "$HERE/data/answers.bash"

# record COMPILER SOURCE FOLDER
record() {
    mkdir -p "$3"
    cp "$2" "$3"
    (cd "$3" && "$1" -O2 -g -fsave-optimization-record -c "${2##*/}")
}

for compiler in gcc clang; do
    for version in base comment pr; do
        record "$compiler" "$HERE/data/c/$version/digest.c" "$compiler/c/$version"
    done
    answers c "$compiler/c/VERSION"
done
for version in base comment pr; do
    record clang "$HERE/data/cpp/$version/stats.cpp" "clang/cpp/$version"
done
answers cpp clang/cpp/VERSION

# A lambda ahead of the others renumbers them, and flips nothing.
mkdir inserted
sed 's/^    Sum<int> sum;$/&\n    each(s, [\&](int v) { printf("%d", v); });/' \
    "$HERE/data/cpp/pr/stats.cpp" >inserted/stats.cpp
record clang inserted/stats.cpp clang/cpp/inserted
prints 0 lost clang/cpp/pr clang/cpp/inserted add
prints '[]' jq -c '[.removed[].function | select(test("add"))]' \
    <(inlay diff --json clang/cpp/pr clang/cpp/inserted)

# Clang reports only the recursion that it eliminates.
mkdir loopless
sed 's/b ? gcd(b, a % b) : a/b ? gcd(b, a % b) % 7 : a/' "$HERE/data/c/base/digest.c" >loopless/digest.c
record clang loopless/digest.c clang/c/loopless
exits 1 inlay check clang/c/base clang/c/loopless --fail-on lost-loop
contains stdout "gcd is no longer a loop"

# A unit with nothing to optimise has an empty list of records.
echo 'int answer = 42;' >data.c
record gcc data.c gcc/c/base
exits 0 inlay check gcc/c/base gcc/c/comment
