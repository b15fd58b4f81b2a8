#!/usr/bin/env bash
# Cases a second of `stress` on one job, against the usual shell loop: over the same three programs, and with a spec in
# the place of a Python generator. Then an interactive problem, against a loop over named pipes.
set -euo pipefail
gridstress=${GRIDSTRESS:-$PWD/target/release/gridstress}
problem=$(cd "$(dirname "$0")/folder" && pwd)
with_spec=$problem/../spec_speed
dialogue=$problem/../dialogue
cases=${CASES:-3000}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

shell_loop() {
    for ((seed = 1; seed <= cases; seed++)); do
        "$@" "$seed" > input
        ./correct < input > expected
        ./mine < input > actual
        diff -w expected actual
    done
}

pipe_loop() {
    for ((seed = 1; seed <= cases; seed++)); do
        ./dialogue-generator "$seed" > input
        ./dialogue-mine < replies > guesses &
        ./dialogue-interactor input > replies < guesses
        wait $!
    done
}

stress() {
    "$gridstress" stress "$@" "${mine:-$problem/mine.cpp}" --seed 1 --jobs 1 --cases "$cases" > /dev/null
}

# The best of three, since other work on the machine only ever slows a run.
rate() {
    local best=0 began now
    for _ in 1 2 3; do
        began=$(date +%s%N)
        "$@" || return
        now=$((cases * 1000000000 / ($(date +%s%N) - began)))
        best=$((now > best ? now : best))
    done
    echo "$best"
}

for program in generator correct mine; do
    g++ -O2 -o "$program" "$problem/$program.cpp"
done
for program in generator interactor mine; do
    g++ -O2 -o "dialogue-$program" "$dialogue/$program.cpp"
done
mkfifo guesses replies
# These copies have no validator beside them for `stress` to find.
cp "$problem"/{generator,correct,mine}.cpp .
cases=1 stress "$problem"

loop=$(rate shell_loop ./generator)
python_loop=$(cases=300 rate shell_loop python3 "$with_spec/generator.py")
spec=$(mine=mine.cpp rate stress --spec "$with_spec/input.spec" --reference correct.cpp --max-size 10)
three=$(mine=mine.cpp rate stress --generator generator.cpp --reference correct.cpp)
validated=$(rate stress "$problem")
pipes=$(rate pipe_loop)
talking=$(mine=$dialogue/mine.cpp rate stress --generator "$dialogue/generator.cpp" --interactor "$dialogue/interactor.cpp")
awk -v pipes="$pipes" -v talking="$talking" \
    -v loop="$loop" -v three="$three" -v validated="$validated" -v python_loop="$python_loop" -v spec="$spec" 'BEGIN {
    printf "shell loop                 %5d cases/s\n", loop
    printf "stress, the same programs  %5d cases/s  %.1fx\n", three, three / loop
    printf "stress, with a validator   %5d cases/s  %.1fx\n", validated, validated / loop
    printf "shell loop, with Python    %5d cases/s\n", python_loop
    printf "stress, with a spec        %5d cases/s  %.1fx\n", spec, spec / python_loop
    printf "shell loop, named pipes    %5d cases/s\n", pipes
    printf "stress, the same dialogue  %5d cases/s  %.1fx\n", talking, talking / pipes
    if (three < 3 * loop || talking < 3 * pipes) { print "below the target of 3x"; exit 1 }
}'
