"""Runs gridstress and its peers in turn, on the same programs and cases, and prints the ratios.

Usage: compare.py GRIDSTRESS [ROUNDS]
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE: Path = Path(__file__).resolve().parent
PROGRAMS: Path = HERE.parents[1] / "tests/integration/data/right"
# The source, the command that a shell loop would use, and the cases for the loop and for gridstress.
LANGUAGES: dict[str, tuple[str, str, int, int]] = {
    "C++": ("castle.cpp", "../castle", 400, 10_000),
    "Python": ("castle.py", f"{sys.executable} ../castle.py", 120, 5_000),
    "Java": ("Main.java", "java -Xss512m -XX:+UseSerialGC -cp .. Main", 40, 10_000),
}
SIZES: dict[str, str] = {"sides 3–6": "--max-size 6", "default mix": ""}


@dataclass
class Cost:
    """Seconds a case."""

    wall: float
    cpu: float


def run(command: str, folder: str = ".") -> str:
    return subprocess.run(["bash", "-ec", command], cwd=folder, check=True, capture_output=True, text=True).stdout


def timed(command: str, folder: str) -> tuple[float, float, str]:
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output = run(command, folder)
    wall, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def peer(command: str, cases: int, folder: str) -> Cost:
    """A peer is not charged for starting or compiling: a run of one case is taken off."""
    idle_wall, idle_cpu, _ = timed(command.replace("CASES", "1"), folder)
    wall, cpu, _ = timed(command.replace("CASES", str(cases + 1)), folder)
    return Cost((wall - idle_wall) / cases, (cpu - idle_cpu) / cases)


def stress(source: str, cases: int, flags: str) -> Cost:
    """The whole command, with its start, its checks in new processes and its report. The build is cached."""
    wall, cpu, output = timed(f"./gridstress stress castle {source} --seed 1 --cases {cases} --json {flags}", ".")
    result = json.loads(output)["results"][0]
    if result["cases"] != cases or "notes" in result:
        sys.exit(f"not a whole warm run: {result}")
    return Cost(wall / cases, cpu / cases)


def shell_loop(program: str, cases: int, folder: str) -> Cost:
    body = f"../generator $i > in; ../reference < in > expected; {program} < in > actual; cmp -s expected actual"
    # Past the stream's opening, which is richer in large cases than a long run is.
    return peer(f"for ((n = 0; n < CASES; n++)); do i=$((100 + n)); {body}; done", cases, folder)


def oj(cases: int, folder: str) -> float:
    """Wall seconds a case. On a right program oj never ends, so its log is timed and then it is stopped."""
    command = ["oj", "g/i", "-j", "2", "--hack-expected", "../reference", "--hack-actual", "../castle", "../generator"]
    attempts: list[float] = []
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        for line in process.stdout or []:
            if line.rstrip().endswith("-th attempt"):
                attempts.append(time.perf_counter())
            if len(attempts) > cases:
                break
        process.kill()
    return (attempts[cases] - attempts[0]) / cases


def quicktest(cases: int, folder: str) -> Cost:
    command = "quicktest cmp -t ../castle.cpp -c ../reference.cpp -g ../generator.cpp --tc CASES"
    return peer(command, cases, folder)


def prepare(gridstress: Path) -> None:
    Path("gridstress").symlink_to(gridstress)
    for path in [*HERE.glob("*.cpp"), *(PROGRAMS / source for source, *_ in LANGUAGES.values())]:
        shutil.copy(path, ".")
    run("for name in generator reference castle; do g++ -O2 -o $name $name.cpp; done; javac Main.java")
    run("g++ -O2 -static -o bare bare_fork.cpp castle.cpp")
    for sizes, flags in SIZES.items():
        run(f"./gridstress gen castle --seed 1 --cases 1000 {flags} --out '{sizes}/cases'")
        for number, path in enumerate(sorted(Path(sizes, "cases").glob("*.in"))):
            path.rename(path.with_name(str(number)))
    for source, *_ in LANGUAGES.values():
        stress(source, 1, "")
        stress(source, 1, "--unconfined")
    # oj asks its registry for a newer version unless it has asked lately.
    versions = {name: {"time": time.time(), "version": "0.0.0"} for name in ("online-judge-tools", "online-judge-api-client")}
    Path("cache/online-judge-tools").mkdir(parents=True)
    Path("cache/online-judge-tools/pypi.json").write_text(json.dumps(versions))


def one_round(record: Callable[[str, float], None]) -> None:
    small = "sides 3–6"
    for sizes, flags in SIZES.items():
        for language, (source, program, loop_cases, cases) in LANGUAGES.items():
            loop, ours = shell_loop(program, loop_cases, sizes), stress(source, cases, f"--jobs 1 {flags}")
            record(f"{language}, {sizes}, one job: cases a second against the shell loop", loop.wall / ours.wall)
            if sizes == small:
                unconfined = stress(source, cases, f"--jobs 1 --unconfined {flags}")
                record(f"{language}: CPU a case, confined against unconfined", ours.cpu / unconfined.cpu)
            if (sizes, language) == (small, "C++"):
                bare = peer("../bare CASES < cases/0 > /dev/null", cases, small)
                record("C++: CPU a case against a bare fork and wait", ours.cpu / bare.cpu)
                record("quicktest: cases a second against the shell loop", loop.wall / quicktest(600, small).wall)
                theirs, two_jobs = oj(400, small), stress(source, cases, f"--jobs 2 {flags}")
                record("oj -j 2: cases a second against the shell loop", loop.wall / theirs)
                record("C++, two jobs: cases a second against oj -j 2", theirs / two_jobs.wall)
                record("C++, two jobs: cores busy", two_jobs.cpu / two_jobs.wall)
                record("C++, two jobs: CPU a case against one job", two_jobs.cpu / ours.cpu)


def main() -> None:
    gridstress, rounds = Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) > 2 else 5
    ratios: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(HOME=folder, XDG_CACHE_HOME=f"{folder}/cache", XDG_CONFIG_HOME=f"{folder}/config")
        os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        prepare(gridstress)
        for _ in range(rounds):
            one_round(lambda name, ratio: ratios.setdefault(name, []).append(ratio))
    print(f"| Measure | Median of {rounds} | Range |\n|---|---|---|")
    for name, values in ratios.items():
        print(f"| {name} | {statistics.median(values):.2f} | {min(values):.2f}–{max(values):.2f} |")


if __name__ == "__main__":
    main()
