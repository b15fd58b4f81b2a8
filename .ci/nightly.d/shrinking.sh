#!/usr/bin/env bash
# Shrinking must keep pace with the size of the input.
set -euo pipefail
python3 benches/shrink_scale.py
