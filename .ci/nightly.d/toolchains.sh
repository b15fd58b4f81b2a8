#!/usr/bin/env bash
# The crate compiles with the oldest Rust that Cargo.toml names, and for macOS and Windows.
set -euo pipefail
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc

# check VERSION TARGET...
check() {
    local prefix=${GRIDSTRESS_TOOLS:?set it to a folder for tools}/rust-$1 targets=("${@:2}")
    [ -x "$prefix/bin/cargo" ] ||
        micromamba create -qy -p "$prefix" -c conda-forge "rust=$1" "${targets[@]/#/rust-std-}" >/dev/null
    RUSTC=$prefix/bin/rustc "$prefix/bin/cargo" check --quiet --locked "${targets[@]/#/--target=}" --target-dir "target/rust-$1"
    echo "$("$prefix/bin/rustc" --version) compiles it for ${targets[*]}"
}
check "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)" x86_64-unknown-linux-gnu
# A check links nothing, so the parsers' C is compiled for this machine, and their archives stay empty.
cat >target/no-archiver <<'SCRIPT'
#!/bin/sh
for word; do case $word in *.a) touch "${word#-out:}" ;; esac; done
SCRIPT
chmod +x target/no-archiver
export CC=gcc AR=$PWD/target/no-archiver CRATE_CC_NO_DEFAULTS=1
# conda-forge has the other systems' libraries for some versions only.
check 1.94 aarch64-apple-darwin x86_64-pc-windows-msvc
