"""Has DMOJ run the problem's checker, on texts without the blanks at the ends of their lines."""

import re

from dmoj.checkers import bridged  # type: ignore[import-not-found]
from dmoj.error import InternalError  # type: ignore[import-not-found]


def trimmed(text: bytes) -> bytes:
    return b"\n".join(line.rstrip(b" \t\r\f") for line in text.split(b"\n")).rstrip(b"\n")


def check(process_output: bytes, judge_output: bytes, **arguments: object) -> object:
    try:
        return bridged.check(trimmed(process_output), trimmed(judge_output), **arguments)
    except InternalError as error:
        # DMOJ knows neither testlib's two codes for a badly formed output, nor a failed assertion.
        if re.match(r"checker exited with (nonzero code [48]\b|aborted)", str(error), re.IGNORECASE):
            return False
        raise
