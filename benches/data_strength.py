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

GRIDSTRESS = Path(os.environ.get("GRIDSTRESS", "target/release/gridstress")).resolve()
LEAST_SHARE = 0.9
UNIFORM = ["--cases", "100", "--family", "uniform", "--seed", "1"]
# The first flags of each way that give a set count: a reference that is a brute force answers only smaller tests.
WAYS: dict[str, list[list[str]]] = {
    "chosen": [[]],
    "100 uniform": [UNIFORM, [*UNIFORM, "--max-size", "2000"], [*UNIFORM, "--max-size", "12"]],
}


def gridstress(folder: str, *arguments: str | Path) -> dict[str, Any]:
    command = [str(GRIDSTRESS), *map(str, arguments), "--json"]
    document: dict[str, Any] = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)
    return document


def survivors(problem: Path, choices: list[list[str]]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(problem, Path(scratch) / "bare", ignore=shutil.ignore_patterns("rejected*"))
        if all("error" in gridstress(scratch, "gen", "bare", "--out", "tests", *flags) for flags in choices):
            sys.exit(f"{problem.name}: gen wrote no tests")
        report = gridstress(scratch, "judge", "bare", *sorted(problem.glob("rejected*")), "--tests", "tests")
    if "error" in report or any(result["verdict"] in ("CE", "SKIPPED") for result in report["results"]):
        sys.exit(f"{problem.name}: not every program was judged: {report}")
    return [Path(result["solution"]).name for result in report["results"] if result["verdict"] == "AC"]


def main() -> None:
    every = sorted(Path(__file__).resolve().parent.glob("*/data/*/"), key=lambda problem: problem.name)
    problems = [problem for problem in every if problem.name in sys.argv[1:]] or every[::2]
    total = sum(len(list(problem.glob("rejected*"))) for problem in problems)
    missed: Counter[str] = Counter()
    for problem in problems:
        for way, choices in WAYS.items():
            began = time.monotonic()
            passed = survivors(problem, choices)
            missed[way] += len(passed)
            print(f"  {problem.name}, {way}: {time.monotonic() - began:.0f} s, passed by {passed}", flush=True)
    for way in WAYS:
        print(f"{way}: rejects {total - missed[way]} of {total} programs on {len(problems)} problems")
    sys.exit(total - missed["chosen"] < LEAST_SHARE * total)


main()
