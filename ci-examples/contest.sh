#!/usr/bin/env bash
# One night for every package and problem folder under ROOT: stresses each accepted solution on new inputs, and checks
# that the tests reject each wrong one. Exits with 1 on a finding, and with 2 if a problem could not be checked.
#
#   contest.sh ROOT OUT SEED TIME [K/N]
#   contest.sh . night 7 5m 1/4
#
# TIME is for each problem; a plain number is that many cases for each solution. Shard K of N takes whole problems, so
# that each has one machine's time limit, and no merge is needed. The reports go to the new folder OUT, and failing
# inputs to the folder $CORPUS, which runs first next time.
set -euo pipefail

if [[ $# -lt 4 || ! ${5:-1/1} =~ ^([1-9][0-9]*)/([1-9][0-9]*)$ ]] || ((BASH_REMATCH[1] > BASH_REMATCH[2])); then
    echo "usage: $0 ROOT OUT SEED TIME [K/N]" >&2
    exit 2
fi
root=${1%/} out=$2 seed=$3 time=$4 shard=${BASH_REMATCH[1]} shards=${BASH_REMATCH[2]}
budget=--time
[[ $time = *[^0-9]* ]] || budget=--cases

is_problem() {
    [[ -n $(find "$1" -maxdepth 1 \( -iname problem.yaml -o -iname problem.xml -o -iname domjudge-problem.ini \
        -o -iname metadata.yaml -o -iname 'correct*.*' \) -print -quit) ]]
}

# Nothing within a problem is another, and a report holds only copies.
collect() {
    local folder
    if is_problem "$1"; then
        problems+=("$1")
    elif [[ ! -e $1/report.json ]]; then
        for folder in "$1"/*/; do
            [[ ! -d $folder || -L ${folder%/} ]] || collect "${folder%/}"
        done
    fi
}

problems=()
LC_COLLATE=C collect "$root"
if [[ ${#problems[@]} = 0 ]]; then
    echo "$root holds no package and no problem folder" >&2
    exit 2
fi
mkdir -- "$out" || exit 2
: > "$out/summary.md"

worst=0
check() {
    local report=$out/$name/$1 code=0 summary within
    gridstress "$@" --out "$report" --junit "$report.xml" || code=$?
    if [[ $code != 0 ]]; then
        summary=$(cat -- "$report/summary.md" 2> /dev/null) || summary="## gridstress $1 could not run; see the log"
        # A report's paths start from its own folder, and those of this summary from OUT.
        printf -v within 'gridstress replay %q/' "$name/$1"
        printf '%s\n' "${summary//gridstress replay /"$within"}"
    elif grep -q '"hardly_tried": true' "$report/report.json"; then
        echo "Some solutions were hardly tried; give each problem more time."
    elif [[ $1 = fuzz && $(gridstress list "$2" --json) = *'"makes_cases": false'* ]]; then
        echo "Only its own tests ran, since it has no input.spec. \`gridstress spec\` drafts one."
    else
        echo "\`$1\` found nothing."
    fi >> "$out/summary.md"
    echo >> "$out/summary.md"
    ((code <= worst)) || worst=$code
}

for ((place = shard - 1; place < ${#problems[@]}; place += shards)); do
    problem=${problems[place]}
    [[ $problem = /* ]] || problem=./${problem#./}
    name=$(realpath -- "$problem")
    name=${name#"$(dirname -- "$(realpath -- "$root")")"/}
    name=${name#*/}
    echo "== $name"
    printf '# %s\n\n' "${name//[^[:alnum:]\/.-]/ }" >> "$out/summary.md"
    check fuzz "$problem" --seed "$seed" "$budget" "$time" --keep-going --corpus "${CORPUS:-corpus}/$name"
    check audit "$problem" --mutants 0
done
exit "$worst"
