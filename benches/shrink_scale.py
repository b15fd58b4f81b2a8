"""Times `gridstress shrink` on 2 MB and on 20 MB of four shapes. Ten times the input may take 15 times as long."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

GRIDSTRESS = Path(os.environ.get("GRIDSTRESS", "target/release/gridstress")).resolve()
MOST_RATIO = 15
LONGEST_REPRO = 20

# The solution is wrong where there is a minus sign, of which each input has one.
REFERENCE = "import sys; print('-' in sys.stdin.read())"
SOLUTION = "print(False)"
VALIDATOR = "import sys\nhead, *body = sys.stdin.read().splitlines()\nn = int(head.split()[-1])\nassert n >= 1\n"


def values(count: int) -> list[int]:
    return [-5 if place == count * 2 // 3 else 100_000 + place * 7919 % 900_000 for place in range(count)]


def array(size: int) -> str:
    return f"{size // 7}\n{' '.join(map(str, values(size // 7)))}\n"


def edges(size: int) -> str:
    count = size // 21
    lines = (f"{100_000 + at % 9973} {100_000 + at % 7919} {weight}\n" for at, weight in enumerate(values(count)))
    return f"200000 {count}\n{''.join(lines)}"


def tests(size: int) -> str:
    count = size // 16
    return f"{count}\n" + "".join(f"2\n{value} 123456\n" for value in values(count))


def string(size: int) -> str:
    return f"{size}\n{'a' * (size * 2 // 3)}-{'b' * (size - size * 2 // 3 - 1)}\n"


SHAPES: list[tuple[Callable[[int], str], str]] = [
    (array, "assert len(body) == 1 and body[0].count(' ') == n - 1"),
    (edges, "assert head.count(' ') == 1 and len(body) == n and all(line.count(' ') == 2 for line in body)"),
    (tests, "assert len(body) == 2 * n and all(int(k) == a.count(' ') + 1 for k, a in zip(body[::2], body[1::2]))"),
    (string, "assert len(body) == 1 and len(body[0]) == n"),
]


def seconds_to_shrink(text: str, rule: str) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in {"a.in": text, "val.py": VALIDATOR + rule, "ref.py": REFERENCE, "sol.py": SOLUTION}.items():
            (folder / file).write_text(content)
        arguments = shlex.split("shrink --reference ref.py --validator val.py a.in sol.py --json --out out")
        began = time.monotonic()
        run = subprocess.run([str(GRIDSTRESS), *arguments], cwd=folder, stdout=subprocess.PIPE, check=False, timeout=100)
        seconds = time.monotonic() - began
        repro = (folder / "out" / json.loads(run.stdout)["results"][0]["failures"][0]["input"]).read_text()
        if len(repro) > LONGEST_REPRO:
            sys.exit(f"shrinking stopped at {len(repro)} bytes: {repro[:60]!r}")
        return seconds


def main() -> None:
    worst = 0.0
    for shape, rule in SHAPES:
        small, large = (seconds_to_shrink(shape(size), rule) for size in (2_000_000, 20_000_000))
        print(f"{shape.__name__:7} 2 MB {small:5.1f} s   20 MB {large:5.1f} s   {large / small:4.1f}x", flush=True)
        worst = max(worst, large / small)
    if worst > MOST_RATIO:
        sys.exit(f"above the target of {MOST_RATIO}x")


main()
