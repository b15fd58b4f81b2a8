#!/usr/bin/env python3
"""Gives the program in SOURCE the arguments and exit codes of a problem package."""

import atexit
import contextlib
import os
import re
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

IS_CHECKER = 0
IS_INTERACTOR = 0
SOURCE = ""
# The program's own modules are embedded here by path, since judges differ in which of several files they start.
MODULES: "dict[str, str]" = {}


class Importer:
    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        stem = name.replace(".", "/")
        is_package = any(path.startswith(stem + "/") for path in MODULES)
        if not is_package and stem + ".py" not in MODULES:
            return None
        origin = stem + ("/__init__.py" if is_package else ".py")
        return ModuleSpec(name, self, origin=origin, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        origin = getattr(module.__spec__, "origin", "")
        exec(compile(MODULES.get(origin, ""), origin, "exec"), vars(module))  # noqa: S102


def trimmed_copy(text: bytes, path: Path) -> str:
    """Saves `text` without the blanks at the ends of its lines and its last line breaks, and returns the path."""
    path.write_bytes(b"\n".join(line.rstrip(b" \t\r\f") for line in text.split(b"\n")).rstrip(b"\n"))
    atexit.register(path.unlink)
    return str(path)


sys.meta_path.insert(0, Importer())
# The last argument is a folder for feedback, unless the judge calls the checker in testlib's way, as Hydro does.
is_testlib = bool(IS_CHECKER) and not Path(sys.argv[3]).is_dir()
if IS_CHECKER:
    answer, feedback = (Path(sys.argv[3]), Path()) if is_testlib else map(Path, sys.argv[2:4])
    message = feedback / "judgemessage.txt"
    if IS_INTERACTOR:
        sys.argv[2:] = ["/dev/null", str(answer)]
    else:
        output = Path(sys.argv[2]).read_bytes() if is_testlib else sys.stdin.buffer.read()
        sys.argv[2:] = [
            trimmed_copy(output, feedback / "trimmed0.txt"),
            trimmed_copy(answer.read_bytes(), feedback / "trimmed1.txt"),
        ]
    sys.stderr = open(message, "w", encoding="utf-8")  # noqa: SIM115
code: object = 0
try:
    exec(compile(SOURCE, "program", "exec"), {"__name__": "__main__", "__file__": __file__})  # noqa: S102
except SystemExit as end:
    code = end.code or 0
except Exception as error:
    may_have_met_end = IS_INTERACTOR and isinstance(error, (EOFError, BrokenPipeError, ValueError, IndexError))
    if IS_CHECKER and not isinstance(error, (AssertionError, UnicodeDecodeError)) and not may_have_met_end:
        raise
    code = repr(error)
if not isinstance(code, int):
    print(code, file=sys.stderr)
    code = 1
if IS_CHECKER:
    sys.stderr.flush()
    # testlib reports a score with these words, whatever its exit code. Any but the full one counts as a rejection.
    for line in message.read_bytes().splitlines():
        if code == 7 and line.startswith(b"points "):
            code = int(not re.match(rb"points (1|100)(\.0*)?(\s|$)", line))
        elif line.startswith(b"partially correct ("):
            code = 1
if is_testlib:
    verdict = "ok accepted" if code == 0 else "wrong answer rejected" if code in (1, 2, 4, 8) else "FAIL broken"
    print(verdict, file=sys.__stderr__)
    sys.exit(0 if code == 0 else 1 if code in (1, 2, 4, 8) else 3)
if IS_INTERACTOR and code == 0:
    # Judges expect an interactor that accepts to keep running until the submission has ended.
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    while os.read(0, 1 << 16):
        pass
sys.exit(42 if code == 0 else 43 if code in (1, 2, 4, 8) or not IS_CHECKER else 1)
