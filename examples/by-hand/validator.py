"""Exits with 0 if standard input is a valid input. Shrinking trusts it, so check every rule."""

import re
import sys

lines = sys.stdin.read().split("\n")


def integers(count: int, low: int, high: int) -> list[int]:
    """Reads the next line, which must hold just that many integers in that range."""
    tokens = lines.pop(0).split(" ") if lines else []
    if len(tokens) != count:
        sys.exit(f"expected {count} numbers on a line, found {len(tokens)}")
    for token in tokens:
        if not re.fullmatch(r"0|-?[1-9][0-9]*", token) or not low <= int(token) <= high:
            sys.exit(f"expected an integer from {low} to {high}, found {token!r}")
    return [int(token) for token in tokens]


[n] = integers(1, 1, 100)
integers(n, -1000, 1000)
if lines != [""]:
    sys.exit("expected one line break, then the end of the input")
