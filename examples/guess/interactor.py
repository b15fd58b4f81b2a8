"""Sends n, then answers up to ten guesses with `less`, `more` or `yes`."""

import sys
from pathlib import Path

n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for _ in range(10):
    line = input()
    if not line.strip().isdecimal() or not 1 <= int(line) <= n:
        sys.exit(f"{line!r} is no number from 1 to {n}")
    print("yes" if secret == int(line) else "less" if secret < int(line) else "more", flush=True)
    if secret == int(line):
        sys.exit(0)
sys.exit("ten guesses were not enough")
