"""Counts the statements from which `spec` reads an exact spec with no guess in it.

Each folder in FOLDER has a `statement.*`, and the truth about its inputs: either a `truth.spec`, or a program
`validator` with programs `generator*` that take a seed. A spec is exact if it and the truth accept each other's inputs.

Usage: statements.py FOLDER
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

GRIDSTRESS = os.environ.get("GRIDSTRESS", "target/release/gridstress")
# How many inputs are made from a spec at each cap on its counts.
DRAWS = {3: 30, 12: 30, 10**7: 5}
SEEDS = 10


def run(*command: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=given, capture_output=True, text=True, errors="replace", check=False)


def inputs_of(spec: Path) -> list[str]:
    shown = [
        run(GRIDSTRESS, "show", spec, "--seed", "1", "--cases", str(cases), "--max-size", str(cap), "--json")
        for cap, cases in DRAWS.items()
    ]
    return [text for one in shown for text in json.loads(one.stdout).get("inputs", [])]


def spec_accepts(spec: Path, inputs: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(inputs):
            Path(folder, f"{index}.in").write_text(text)
        return not inputs or run(GRIDSTRESS, "validate", "--spec", spec, folder).returncode == 0


def outcome(task: Path) -> str:
    read = run(GRIDSTRESS, "spec", next(task.glob("statement.*")))
    if read.returncode != 0:
        return "refused"
    if "# guess" in read.stdout:
        return "marked"
    with tempfile.TemporaryDirectory() as folder:
        spec, truth, validator = Path(folder, "input.spec"), task / "truth.spec", task / "validator"
        spec.write_text(read.stdout)
        ours = inputs_of(spec)
        if truth.exists():
            # A file named INEXACT says that the statement has a rule which even the truth lacks.
            is_sound, theirs = spec_accepts(truth, ours) and not (task / "INEXACT").exists(), inputs_of(truth)
        else:
            generators = [path for path in task.glob("generator*") if os.access(path, os.X_OK)]
            printed = [run(generator, str(seed)).stdout for generator in generators for seed in range(SEEDS)]
            is_sound = all(run(validator, given=text).returncode == 0 for text in ours)
            theirs = [text for text in printed if run(validator, given=text).returncode == 0]
        if not is_sound:
            return "allows an invalid input"
        return "exact" if ours and spec_accepts(spec, theirs) else "too strict"


def main() -> None:
    tasks = sorted(path for path in Path(sys.argv[1]).iterdir() if path.is_dir())
    with ThreadPoolExecutor(2) as threads:
        outcomes = list(threads.map(outcome, tasks))
    for name, count in Counter(outcomes).most_common():
        which = "" if name == "exact" else " ".join(task.name for task, own in zip(tasks, outcomes) if own == name)
        print(f"{count} of {len(tasks)} {name}: {which}")


if __name__ == "__main__":
    main()
