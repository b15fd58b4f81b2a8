#!/usr/bin/env bash
# The figures of docs/benchmarks.md that need no public problems. Right programs run five at once, as on a busy machine.
set -euo pipefail
python3 benches/slow_inputs/measure.py 1 5
