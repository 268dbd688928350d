# Logging changes no code, and a log that cannot be trusted is an error, never "no changes".
# shellcheck source=data/shop.bash
source "$HERE/data/shop.bash"
variant base
variant "élan vital"
mkdir unlogged
cp "$HERE"/data/shop/* unlogged
(cd unlogged && inlayc -O3 -w -a "${shop_files[@]}" -o main)
for unit in config money item cart main; do
    cmp {base,unlogged}/$unit.o
    cmp {base,unlogged}/$unit.cmx
    cmp {base,"élan vital"}/$unit.inlay.jsonl
done
inlay functions --json base | jq -r 'select(.symbol) | "\(.bytes) \(.symbol)"' | sort >logged
nm -S -t d base/*.o | awk '$3 ~ /^[Tt]$/ { size = $2 + 0; sub(/^[^ ]* [^ ]* . /, ""); print size, $0 }' | sort >linked
prints "" comm -23 logged linked

# spoiled MESSAGE COMMAND...: the command filters one log.
spoiled() {
    rm -rf spoiled
    cp -r base spoiled
    "${@:2}" <base/item.inlay.jsonl >spoiled/item.inlay.jsonl
    refuses "spoiled/item.inlay.jsonl $1" inlay check base spoiled
    refuses "spoiled/item.inlay.jsonl $1" inlay check spoiled base
}
spoiled "is empty" true
spoiled "is cut short" sed '$d'
spoiled "is cut short" head -c 2000
spoiled "is cut short" head -c 20
spoiled "is damaged" sed 5d
spoiled "is damaged" sed 's/"inlined"/"not_inlined"/'
spoiled "is not a log" sed 1d
spoiled "has format 2" sed '1s/"format":1/"format":2/'
rm spoiled/item.inlay.jsonl
refuses "base/item.inlay.jsonl" inlay check base spoiled
cp base/item.inlay.jsonl spoiled
rm spoiled/main.inlay.jsonl
exits 0 inlay check base spoiled
contains stderr "such as main.ml"
mkdir empty
refuses "empty holds no logs" inlay check base empty

mkdir -p crlf marked padded shards/{a,b}
for log in base/*.jsonl; do sed 's/$/\r/' "$log" >"crlf/${log##*/}"; done
for log in base/*.jsonl; do sed '1s/^/\xef\xbb\xbf/' "$log" >"marked/${log##*/}"; done
for log in base/*.jsonl; do sed '$s/$/\n\n/' "$log" >"padded/${log##*/}"; done
cp base/{config,money,item}.inlay.jsonl shards/a
cp base/{item,cart,main}.inlay.jsonl shards/b
for build in crlf marked padded shards; do
    prints "$(inlay show --json base)" inlay show --json $build
    prints 0 jq .changed_units <(inlay diff --json base $build)
done

# Units of one name are told apart by their source paths.
for version in old new; do
    mkdir -p $version/{client,server}
    for program in client server; do
        printf 'let f x = x + 1\nlet g x = f x * %d\n' ${#program} >$version/$program/main.ml
    done
    [[ $version == old ]] || sed -i 's/let f/let[@inline never] f/' new/server/main.ml
    (cd $version && inlayc -c -inlining-report client/main.ml && inlayc -c -inlining-report server/main.ml)
done
prints '["server/main.ml"]' jq -c '[.causes[].flips[].file]' <(inlay diff --json old new)

# Bytes that are not text never reach the terminal.
mkdir hostile
printf 'let[@inline never] f x = x ^ "\033[2J\xff"\nlet g x = f "\033]0;\a\xfe" ^ x\n' >$'hostile/a\033[31m.ml'
(cd hostile && inlayc -c -w -a -inlining-report ./*.ml -o a.cmx)
for command in "why hostile f" "show hostile" "functions hostile" "ir hostile -f g" "why --json hostile f"; do
    # shellcheck disable=SC2086
    exits 0 inlay $command
    ! LC_ALL=C grep -q '[^[:print:]]' stdout || fail "raw bytes from inlay $command"
done
exits 0 inlay why hostile f
contains stdout '\x1b]0;\x07\xfe'

# A log and a profile of format 1, as the first release wrote them.
prints 300 jq .count <(inlay why --json "$HERE/data/format1" --profile "$HERE/data/format1/run.profile" double)
exits 0 inlay ir "$HERE/data/format1" --function sum --stage assembly
