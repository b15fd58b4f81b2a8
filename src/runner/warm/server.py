"""A fork server for Python programs: compiles once, and runs each case in a child.

The protocol is described in sys/unix/server.rs. Imports are few, since each one makes a fork slower.
"""

import atexit
import builtins
import gc
import os
import sys

REQUESTS: int = 198
REPLIES: int = 199
REQUEST_BYTES: int = 256

# These may be imported before the fork, since that reads no input and keeps no state that a fork would not renew.
PRELOADABLE: set[str] = {
    "array", "bisect", "collections", "copy", "dataclasses", "decimal", "enum", "fractions", "functools", "heapq",
    "itertools", "math", "operator", "pprint", "queue", "random", "re", "string", "typing",
}  # fmt: skip


def reply(*words: int) -> None:
    os.write(REPLIES, b"".join(word.to_bytes(8, "little") for word in words))


def serve() -> list[str]:
    """Forks for each request. Only the child returns, with the case's arguments."""
    reply(0, 0, 0)
    while request := os.read(REQUESTS, REQUEST_BYTES):
        child = os.fork()
        if child == 0:
            os.closerange(REQUESTS, REPLIES + 1)
            return request.rstrip(b"\0").decode().split("\0") if request[0] else []
        _, status, usage = os.wait4(child, 0)
        reply(status, int((usage.ru_utime + usage.ru_stime) * 1e6), usage.ru_maxrss)
    os._exit(0)


def finish(variables: dict[str, object]) -> None:
    """Performs those steps of the interpreter's own exit that can write output, in the same order."""
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    flush()
    variables.clear()
    flush()


def flush() -> None:
    for stream in (sys.stdout, sys.__stdout__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


path: str = sys.argv[1]
with open(path, "rb") as file:
    code = compile(file.read(), path, "exec")
for name in PRELOADABLE.intersection(code.co_names):
    __import__(name)
program = type(sys)("__main__")
vars(program).update(__file__=path, __builtins__=builtins, __cached__=None, __annotations__={})
server, sys.modules["__main__"] = sys.modules["__main__"], program
# Without this, a child's garbage collector would touch, and so copy, every page that holds the server's objects.
gc.freeze()

sys.argv = [path, *serve()]
exit_code: int = 1
try:
    chosen: int = 0
    try:
        # This runs at the top level, so that the program has almost all of its usual recursion depth, and never more.
        exec(code, vars(program))  # noqa: S102
    except SystemExit as leaving:
        if not isinstance(leaving.code, (int, type(None))):
            raise
        chosen = (leaving.code or 0) & 255
    finish(vars(program))
    exit_code = chosen
finally:
    os._exit(exit_code)
