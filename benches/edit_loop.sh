#!/usr/bin/env bash
# Times a whole `stress` on a C++ program that was just edited, against `g++ -O2` alone on the same file.
set -euo pipefail
gridstress=$(realpath "${GRIDSTRESS:-target/release/gridstress}")
example=$(realpath "$(dirname "$0")/../examples/coins")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$example"/{input.spec,brute.py} .

edit() { { echo '#include <bits/stdc++.h>'; cat "$example/mine.cpp"; echo "// $RANDOM $(date +%s%N)"; } >mine.cpp; }
# The program is wrong, so anything but exit code 1 is a failure of the benchmark.
stress() { "$gridstress" stress mine.cpp --seed 1 >/dev/null 2>&1 && return 1; [ $? = 1 ]; }
milliseconds() {
    local began
    began=$(date +%s%N)
    "$@"
    echo $((($(date +%s%N) - began) / 1000000))
}

edit
stress
ours=0 theirs=0
for _ in 1 2 3 4 5; do
    edit
    ours=$((ours + $(milliseconds stress)))
    theirs=$((theirs + $(milliseconds g++ -O2 -o plain mine.cpp)))
done
echo "stress: $((ours / 5)) ms; g++ -O2: $((theirs / 5)) ms; ratio: $((100 * ours / theirs))%"
