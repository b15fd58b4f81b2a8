#!/usr/bin/env bash
# `judge`, `gen` and `audit` on tests of 10 MB, whose answers are as large, stay below 200 MB on two jobs.
set -euo pipefail
gridstress=${GRIDSTRESS:?set it to the binary}
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

mkdir p
cat >p/generator.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) {
    char line[16];
    int length = sprintf(line, "%d\n", 100000000 + atoi(arguments[count - 1]) % 900000000);
    for (int place = 0; place < 1000000; place++) fwrite_unlocked(line, 1, length, stdout);
}
END
cat >p/correct.c <<'END'
#include <stdio.h>
int main(void) {
    static char block[1 << 16];
    for (size_t length; (length = fread(block, 1, sizeof block, stdin)) > 0;) fwrite(block, 1, length, stdout);
}
END
sed 's/stdout);/stdout); puts("0");/' p/correct.c >wrong.c
# Built beforehand, since `time` would count the compiler's memory.
"$gridstress" stress p p/correct.c wrong.c --cases 1 --shrink-budget 0 >/dev/null || [ $? = 1 ]

# measure EXIT_CODE ARGUMENT...
measure() {
    local code=0
    command time -q -o usage -f '%M %e' "$gridstress" "${@:2}" --jobs 2 >/dev/null || code=$?
    [ "$code" = "$1" ]
    awk -v command="${*:2}" '{ mb = $1 * 1024 / 1e6; printf "%4d MB %5.1f s  %s\n", mb, $2, command; exit mb >= 200 }' usage
}
measure 0 judge p p/correct.c
measure 1 judge p wrong.c
measure 0 gen p --out tests.zip
rm tests.zip
measure 0 gen p --out tests
measure 0 judge p p/correct.c --tests tests
measure 0 audit p wrong.c --tests tests
