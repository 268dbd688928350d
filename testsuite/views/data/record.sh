#!/usr/bin/env bash
# Records the logs and the profile that the saved screens are drawn from. They are stored so that
# tuning the optimiser leaves the screens alone: run this only when the format of logs changes.
set -euo pipefail
data=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for version in base pr; do
    cp -r "$data/source/$version" "$work"
    cd "$work/$version"
    inlayc -O3 -inline-large-function-size 60 -inlining-report -inlining-profile \
        bounds.ml grid.ml main.ml -o main
    ./main >/dev/null
    mkdir -p "$data/$version"
    cp ./*.inlay.jsonl "$data/$version"
done
cp inlay.profile "$data/pr.profile"
