#!/usr/bin/env bash
# The oldest Rust that Cargo.toml names compiles the crate, for Linux, macOS and Windows.
set -euo pipefail

version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
prefix=${GRIDSTRESS_TOOLS:?set it to a folder for tools}/rust-$version
targets=(x86_64-unknown-linux-gnu aarch64-apple-darwin x86_64-pc-windows-msvc)
[ -x "$prefix/bin/cargo" ] ||
    micromamba create -qy -p "$prefix" -c conda-forge "rust=$version" "${targets[@]/#/rust-std-}" >/dev/null
export RUSTC=$prefix/bin/rustc CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
for target in "${targets[@]}"; do
    "$prefix/bin/cargo" check --quiet --locked --target "$target" --target-dir target/oldest
    echo "$("$RUSTC" --version) compiles it for $target"
done
