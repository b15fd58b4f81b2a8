#!/usr/bin/env bash
# An installed binary, from the package and from git alike, works in an empty folder.
set -euo pipefail
project=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target

cargo package --no-verify --allow-dirty --quiet
tar -xf "$CARGO_TARGET_DIR"/package/gridstress-*.crate -C "$work"
cargo install --quiet --locked --root "$work/from-package" --path "$work"/gridstress-*/
cargo install --quiet --locked --root "$work/from-git" --git "file://$project" gridstress
for root in from-package from-git; do
    cd "$(mktemp -d -p "$work")"
    "$work/$root/bin/gridstress" fuzz
    "$work/$root/bin/gridstress" judge castle "$project/tests/integration/data/right/castle.cpp" | tail -n 2
done
