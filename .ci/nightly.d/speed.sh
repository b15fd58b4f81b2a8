#!/usr/bin/env bash
# The figures of docs/benchmarks.md. Wants an otherwise idle machine. Also runs alone, from the project's root.
set -euo pipefail
export GRIDSTRESS_TOOLS=${GRIDSTRESS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/gridstress-tools}
export PATH=$GRIDSTRESS_TOOLS/bin:$PATH
mkdir -p "$GRIDSTRESS_TOOLS/bin"
# shellcheck source=.ci/install.lib.sh
source .ci/install.lib.sh
pypi oj online-judge-tools==11.5.1 setuptools
command -v quicktest >/dev/null || cargo install --quiet --root "$GRIDSTRESS_TOOLS" --version 1.0.10 quicktest

cargo bench --features internals --bench solvers
cargo build --release
python3 benches/peers/compare.py target/release/gridstress
benches/edit_loop.sh
