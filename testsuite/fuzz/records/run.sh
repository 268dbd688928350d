#!/usr/bin/env bash
# Fuzzes one reader, keeping its corpus and findings in FOLDER/READER.
#
# usage: run.sh FUZZER FOLDER SECONDS READER     READER is log, profile, clang, gcc or org
set -euo pipefail
fuzzer=$(realpath "$1")
suite=$(realpath "$(dirname "$0")/../..")
foreign=$suite/foreign/data stored=$suite/analyzer/data/format1
mkdir -p "$2/$4"/{base,new,corpus}
cd "$2/$4"

# The records of inlining alone, so that an input stays small. zlib reads plain text as it is.
inlining_records() {
    zcat "$1" | jq -c '[.[1] | .. | objects | select(.name == "inline" or .name == "einline") | {name, id}] as $passes
        | [.[0], $passes, [.[2][] | select(.pass | IN($passes[].id)) | del(.impl_location)]]'
}

case $4 in
log)
    name=sums.inlay.jsonl function=double
    cp "$stored/$name" base
    cp "$stored/$name" corpus
    ;;
profile)
    name=run.profile function=double
    cp "$stored/sums.inlay.jsonl" base
    cp "$stored/$name" corpus
    ;;
clang)
    name=digest.opt.yaml function=mix
    for version in base:base/$name pr:corpus/$name; do
        awk -v RS='\n[.][.][.]\n' '/Pass: *(inline|tailcallelim|asm-printer)/ { print $0 "\n..." }' \
            "$foreign/c/${version%:*}/clang22/$name" >"${version#*:}"
    done
    ;;
gcc)
    name=digest.c.opt-record.json.gz function=mix
    inlining_records "$foreign/c/base/gcc16/$name" >base/$name
    inlining_records "$foreign/c/pr/gcc16/$name" >corpus/c
    inlining_records "$foreign/cpp/pr/gcc16/stats.cpp.opt-record.json.gz" >corpus/cpp
    ;;
org)
    name=main.0.inlining.org function=dot
    grep -v '|' "$foreign/ocaml/base/oxcaml/$name" >base/$name
    for compiler in oxcaml flambda; do grep -v '|' "$foreign/ocaml/pr/$compiler/$name" >corpus/$compiler; done
    ;;
esac
FUZZ_FILE=new/$name FUZZ_FUNCTION=$function "$fuzzer" -max_total_time="$3" -timeout=60 -close_fd_mask=3 corpus
