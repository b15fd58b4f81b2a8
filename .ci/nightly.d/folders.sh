#!/usr/bin/env bash
# `stress` on a C++ problem must outrun a shell loop three times over, and large tests must fit in little memory.
set -euo pipefail
bash benches/folder_speed.sh
bash benches/large_tests.sh
