"""How many slow programs `stress` drives past the limit in 30 s from a spec alone, and whether right ones pass.

Usage: measure.py [RUNS_OF_EACH_RIGHT_PROGRAM [AT_ONCE]]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

GRIDSTRESS = os.environ.get("GRIDSTRESS", "target/release/gridstress")
DATA = Path(__file__).parent / "data"
LEAST_SHARE = 0.85


def stress(program: Path, seed: int) -> dict[str, Any]:
    # The program is copied away from the right solution, which would otherwise be taken as its reference.
    with tempfile.TemporaryDirectory() as alone:
        shutil.copy(program.parent / "input.spec", alone)
        command = [GRIDSTRESS, "stress", shutil.copy(program, Path(alone, "mine" + program.suffix)), "--time", "30s"]
        flags = ["--seed", str(seed), "--shrink-budget", "0", "--json", "--out", f"{alone}/out"]
        run = subprocess.run([*command, *flags], capture_output=True, check=False)
    if run.returncode > 1:
        sys.exit(f"{program}: {run.stdout!r} {run.stderr!r}")
    result: dict[str, Any] = json.loads(run.stdout)["results"][0]
    return result


def is_broken(program: Path, seed: int) -> bool:
    result = stress(program, seed)
    seen = (result["failures"] or [result.get("slowest", {})])[0]
    line = f"{result['verdict']} in {result['seconds']:.0f} s, {result.get('climb_runs', 0)} climbing runs"
    print(f"  {program.parent.name}/{program.name}: {line}; {seen.get('shape', '')} {seen.get('usage', '')}", flush=True)
    return bool(result["failures"]) if program.stem == "correct" else result["verdict"] in ("TLE", "MLE")


def main() -> None:
    runs, at_once = (int(word) for word in [*sys.argv[1:], "1", "1"][:2])
    slow = [is_broken(program, 1) for program in sorted(DATA.glob("*/rejected*"))]
    print(f"{sum(slow)} of {len(slow)} slow programs pass a limit")
    with ThreadPoolExecutor(at_once) as pool:
        jobs = [pool.submit(is_broken, right, seed) for seed in range(runs) for right in sorted(DATA.glob("*/correct*"))]
    blamed = sum(job.result() for job in jobs)
    print(f"{blamed} of {len(jobs)} runs of right programs fail")
    sys.exit(blamed > 0 or sum(slow) < LEAST_SHARE * len(slow))


if __name__ == "__main__":
    main()
