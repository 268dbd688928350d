#!/usr/bin/env bash
# Installs the Debian packages that building and testing need and that are missing.
set -euo pipefail

packages=(
    gcc libc6-dev make pkg-config ocaml
    libjansson-dev libgraphviz-dev libncurses-dev libyaml-dev zlib1g-dev libiberty-dev
    # For the tests and the lint.
    libcriterion-dev jq git tmux gdb time ocaml-dune menhir clang clang-format clang-tidy shellcheck
    libclang-rt-dev libyojson-ocaml-dev libpprint-ocaml-dev llvm-14-tools
    chromium fonts-dejavu-core cmark-gfm eslint node-typescript
)

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Install its equivalents of these Debian packages:"
    echo "${packages[*]}"
    exit
fi

missing=()
for package in "${packages[@]}"; do
    state=$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $state == installed ]] || missing+=("$package")
done
[[ ${#missing[@]} -gt 0 ]] || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
[[ $EUID == 0 ]] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
