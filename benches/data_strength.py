"""How many wrong and slow programs are rejected by judge data that `gen` chose from a spec and a reference alone.

Usage: data_strength.py [PROBLEM...]. With none, it takes every other problem by name: those that were kept from tuning.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

GRIDSTRESS = os.environ.get("GRIDSTRESS", "target/release/gridstress")
LEAST_SHARE = 0.9
WAYS = {"chosen": [], "100 uniform": ["--cases", "100", "--family", "uniform", "--seed", "1"]}


def gridstress(*arguments: str | Path) -> dict[str, Any]:
    run = subprocess.run([GRIDSTRESS, *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
    if run.returncode > 1:
        sys.exit(f"{arguments}: {run.stdout}{run.stderr}")
    document: dict[str, Any] = json.loads(run.stdout)
    return document


def survivors(problem: Path, flags: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        bare, tests = Path(scratch) / problem.name, Path(scratch) / "tests"
        shutil.copytree(problem, bare, ignore=shutil.ignore_patterns("rejected*"))
        gridstress("gen", bare, "--out", tests, *flags)
        wrong = sorted(problem.glob("rejected*"))
        results = gridstress("judge", bare, *wrong, "--tests", tests, "--out", Path(scratch) / "report")["results"]
    return [Path(result["solution"]).name for result in results if result["verdict"] == "AC"]


def main() -> None:
    every = sorted(Path(__file__).parent.glob("*/data/*/"), key=lambda problem: problem.name)
    problems = [problem for problem in every if problem.name in sys.argv[1:]] or every[::2]
    total = sum(len(list(problem.glob("rejected*"))) for problem in problems)
    missed: Counter[str] = Counter()
    for problem in problems:
        for way, flags in WAYS.items():
            began = time.monotonic()
            passed = survivors(problem, flags)
            missed[way] += len(passed)
            print(f"  {problem.name}, {way}: {time.monotonic() - began:.0f} s, passed by {passed}", flush=True)
    for way in WAYS:
        print(f"{way}: rejects {total - missed[way]} of {total} programs on {len(problems)} problems")
    sys.exit(total - missed["chosen"] < LEAST_SHARE * total)


main()
