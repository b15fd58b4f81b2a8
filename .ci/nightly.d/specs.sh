#!/usr/bin/env bash
# The figures of docs/benchmarks.md that need no public problems.
set -euo pipefail
cargo bench --features internals --bench spec
python3 benches/spec_strength/measure.py
