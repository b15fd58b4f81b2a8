"""Has DMOJ run the problem's checker, on texts without the blanks at the ends of their lines."""

from dmoj.checkers import bridged  # type: ignore[import-not-found]


def trimmed(text: bytes) -> bytes:
    return b"\n".join(line.rstrip(b" \t\r\f") for line in text.split(b"\n")).rstrip(b"\n")


def check(process_output: bytes, judge_output: bytes, **arguments: object) -> object:
    return bridged.check(trimmed(process_output), trimmed(judge_output), **arguments)
