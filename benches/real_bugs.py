"""Counts the wrong programs that `stress` catches, in a folder of problem folders that each have a `wrong.*`.

Usage: real_bugs.py FOLDER
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

GRIDSTRESS = os.environ.get("GRIDSTRESS", "target/release/gridstress")


def repro_tokens(wrong: Path) -> int | None:
    """Gives the size of the repro of a wrong answer or a crash, or None if there is none."""
    with tempfile.TemporaryDirectory() as out:
        command = [GRIDSTRESS, "stress", str(wrong.parent), str(wrong), "--seed", "1"]
        run = subprocess.run([*command, "--out", out, "--json"], capture_output=True, text=True, check=False)
        for result in json.loads(run.stdout).get("results", []):
            for failure in result["failures"]:
                if failure["verdict"] in ("WA", "RE"):
                    return len(Path(out, failure["input"]).read_bytes().split())
    print(f"missed: {wrong}", flush=True)
    return None


def main() -> None:
    programs = sorted(Path(sys.argv[1]).glob("*/wrong.*"))
    sizes = {program: repro_tokens(program) for program in programs}
    for suffix in sorted({program.suffix for program in programs}):
        own = [size for program, size in sizes.items() if program.suffix == suffix]
        caught = [size for size in own if size is not None]
        median = statistics.median(caught) if caught else "no"
        print(f"{suffix}: {len(caught)} of {len(own)} caught, with {median} tokens at the median")


if __name__ == "__main__":
    main()
