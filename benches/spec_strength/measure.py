"""How many wrong programs `stress` catches within 10 s from a spec and a reference, beside plain uniform inputs."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

GRIDSTRESS = os.environ.get("GRIDSTRESS", "target/release/gridstress")
LEAST_SHARE = 0.9
# The others only count catches, so they do not shrink.
WAYS = {
    "aimed": ["--time", "10s"],
    "uniform, counts up to 10": ["--time", "10s", "--cases", "3000", "--family", "uniform", "--max-size", "10", "--shrink-budget", "0"],
}


def repro_tokens(program: Path, flags: list[str], seed: str) -> int | None:
    """None if the program passes."""
    with tempfile.TemporaryDirectory() as out:
        command = [GRIDSTRESS, "stress", str(program.parent), str(program), "--seed", seed, "--json", "--out", out]
        run = subprocess.run([*command, *flags], capture_output=True, text=True, check=False)
        if run.returncode > 1:
            sys.exit(f"{program}: {run.stdout}{run.stderr}")
        failures = json.loads(run.stdout)["results"][0]["failures"]
        return len((Path(out) / failures[0]["input"]).read_bytes().split()) if failures else None


def main() -> None:
    seed = sys.argv[1] if len(sys.argv) > 1 else "1"
    programs = sorted((Path(__file__).parent / "data").glob("*/rejected*"))
    shares = []
    for way, flags in WAYS.items():
        tokens = []
        for program in programs:
            found = repro_tokens(program, flags, seed)
            print(f"  {program.parent.name}/{program.name}: {found or 'missed'}", flush=True)
            tokens += [found] if found else []
        shares.append(len(tokens) / len(programs))
        print(f"{way}: {len(tokens)} of {len(programs)} caught, with a median of {statistics.median(tokens)} tokens")
    sys.exit(shares[0] < LEAST_SHARE)


main()
