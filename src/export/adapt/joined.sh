#!/bin/sh
# Runs an interactor, and then a checker on the file that it wrote, as one output validator of a problem package.
here=$(dirname "$0")
input=$1 answer=$2 written=$3/output.txt message=$3/judgemessage.txt

start() {
    role=$1
    shift
    if [ -x "$here/$role" ]; then
        "$here/$role" "$@"
    else
        python3 "$here/$role.py" "$@"
    fi 2>"$message"
    # testlib rejects with these exit codes, and reports a partial score with these words.
    case $? in
    0) if grep -q '^partially correct (' "$message"; then exit 43; fi ;;
    1 | 2 | 4 | 7 | 8) exit 43 ;;
    *) exit 1 ;;
    esac
}

trap '' PIPE
: >"$written"
start interactor "$input" "$written" "$answer"
# Judges expect an interactor that accepts to keep running until the submission has ended.
exec >/dev/null
cat >/dev/null
start checker "$input" "$written" "$answer"
exit 42
