"""Compares an output with the answer. A problem package runs this file, and DMOJ calls `check`."""

import math
import re
import sys
from itertools import zip_longest
from pathlib import Path

IGNORES_CASE = False
# If set, blanks and line breaks count, except those at the end of a line or of the output.
BY_LINES = False
# If set, blanks and line breaks count only when the answer has leading or repeated blanks.
BY_LINES_IF_SPACED = False
# A decimal may be off by this much, absolutely or relatively. A negative value means that it must match exactly.
TOLERANCE = -1.0

BLANK = rb"[ \t\r\f]"
TOKEN = re.compile(rb"([ \t\r\f\n]*)([^ \t\r\f\n]+)")
SPACED = re.compile(rb"(?m)(?:^" + BLANK + rb"|" + BLANK * 2 + rb")[^ \t\r\f\n]")


def is_close(expected: bytes, actual: bytes) -> bool:
    if TOLERANCE < 0 or not re.search(rb"[^-0-9]", expected + actual) or re.search(rb"[_\v]", expected + actual):
        return False
    try:
        a, b = float(expected), float(actual)
    except ValueError:
        return False
    allowed = (TOLERANCE + 4 * sys.float_info.epsilon) * max(abs(a), 1)
    return math.isfinite(a) and math.isfinite(b) and abs(a - b) <= allowed


def spacing(gap: bytes) -> "tuple[int, bytes]":
    return gap.count(b"\n"), gap.rpartition(b"\n")[2]


def check(output: bytes, answer: bytes, **_: object) -> bool:
    # Without this, a long run of blanks at the end would be searched once from each of them.
    output, answer = output.rstrip(b" \t\r\f\n"), answer.rstrip(b" \t\r\f\n")
    if IGNORES_CASE:
        output, answer = output.lower(), answer.lower()
    if output == answer:
        return True
    by_lines = BY_LINES or (BY_LINES_IF_SPACED and SPACED.search(answer))
    for expected, actual in zip_longest(TOKEN.finditer(answer), TOKEN.finditer(output)):
        if expected is None or actual is None or (by_lines and spacing(expected[1]) != spacing(actual[1])):
            return False
        if expected[2] != actual[2] and not is_close(expected[2], actual[2]):
            return False
    return True


if __name__ == "__main__" and not check(Path(sys.argv[2]).read_bytes(), Path(sys.argv[3]).read_bytes()):
    sys.exit("the output differs from the answer")
