#!/usr/bin/env bash
# The example with subtasks becomes packages that the judges' tools accept, and its plan gives the same bytes again.
set -euo pipefail

gridstress=${GRIDSTRESS:?set it to the binary}
example=$PWD/examples/shortest-path
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

time "$gridstress" gen "$example" --format kattis --out kattis/route --save-plan plan.toml --strict
"$gridstress" gen "$example" --plan plan.toml --out again
diff --recursive --no-dereference kattis/route again
verifyproblem kattis/route -p config data graders submissions validators
"$gridstress" gen "$example" --plan plan.toml --format icpc --out icpc/route
bt validate --no-bar --problem icpc/route
bt run --no-bar --problem icpc/route

python3 "$example/../../benches/data_strength.py"
