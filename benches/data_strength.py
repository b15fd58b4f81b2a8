"""How many wrong and slow programs are rejected by judge data that `gen` chose without sight of them.

Usage: data_strength.py [FOLDER...]

Each FOLDER holds a problem folder or a package named `problem`, and the programs in `hidden`. With no FOLDER, it takes
every other model-written problem by name, and tries random tests too. Some of those have been used for tuning, so that
run guards against a loss of strength and does not measure it.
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
JOBS = ["--jobs", os.environ["JOBS"]] if "JOBS" in os.environ else []
LEAST_SHARE = 0.9
UNIFORM = ["--cases", "100", "--family", "uniform", "--seed", "1"]
# The first flags of each way that give a set count: a reference that is a brute force answers only smaller tests.
WAYS: dict[str, list[list[str]]] = {
    "chosen": [["--fresh"]],
    "100 uniform": [UNIFORM, [*UNIFORM, "--max-size", "2000"], [*UNIFORM, "--max-size", "12"]],
}


def gridstress(folder: str, *arguments: str | Path) -> dict[str, Any]:
    command = [str(GRIDSTRESS), *map(str, arguments), *JOBS, "--json"]
    document: dict[str, Any] = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)
    return document


def hidden_programs(folder: Path) -> list[Path]:
    return sorted([*folder.glob("hidden/*"), *folder.glob("rejected*")])


def verdicts(folder: Path, choices: list[list[str]]) -> dict[str, str]:
    problem = folder / "problem" if (folder / "problem").is_dir() else folder
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(problem, Path(scratch) / "bare", ignore=shutil.ignore_patterns("rejected*"))
        if all("error" in gridstress(scratch, "gen", "bare", "--out", "tests", *flags) for flags in choices):
            sys.exit(f"{folder.name}: gen wrote no tests")
        programs = hidden_programs(folder)
        report = gridstress(scratch, "judge", "bare", *programs, "--tests", "tests", "--shrink-budget", "0")
    if "error" in report or any(result["verdict"] in ("CE", "SKIPPED") for result in report["results"]):
        sys.exit(f"{folder.name}: not every program was judged: {report}")
    return {Path(result["solution"]).name: result["verdict"] for result in report["results"]}


def main() -> None:
    own = sorted(Path(__file__).resolve().parent.glob("*/data/*/"), key=lambda folder: folder.name)
    folders = [Path(name).resolve() for name in sys.argv[1:]] or own[::2]
    ways = {"chosen": WAYS["chosen"]} if sys.argv[1:] else WAYS
    total = sum(len(hidden_programs(folder)) for folder in folders)
    missed: Counter[str] = Counter()
    for folder in folders:
        for way, choices in ways.items():
            began = time.monotonic()
            found = verdicts(folder, choices)
            missed[way] += list(found.values()).count("AC")
            print(f"  {folder.name}, {way}: {time.monotonic() - began:.0f} s, {found}", flush=True)
    for way in ways:
        print(f"{way}: rejects {total - missed[way]} of {total} programs on {len(folders)} problems")
    sys.exit(total - missed["chosen"] < LEAST_SHARE * total)


main()
