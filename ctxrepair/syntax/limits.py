"""The time and memory that one file may take. A file past a limit is `Unreadable`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from ctxrepair.text import Unreadable

MAX_SECONDS = 5  # of the processor, from a file's bytes to its rows or its changed methods
# A tree takes up to 400 bytes for each word, punctuation mark and line. 50,000 lines of code have fewer.
MAX_TOKENS = 750_000
MAX_STATEMENTS = 150_000  # lines and semicolons; a statement takes the most
MAX_OPEN_BRACKETS = 5000

_BRACKET_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")  # +1 and -1
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))
_IN_WORD = np.array([chr(byte).isalnum() or byte == ord("_") or byte > 127 for byte in range(256)])

# By the wall clock and by this thread's own.
_deadlines: ContextVar[tuple[float, float] | None] = ContextVar("deadlines", default=None)


@contextmanager
def time_limit() -> Iterator[None]:
    """Start a file's clock, unless an outer step has. Loops whose cost the file decides call `check_time`."""
    if _deadlines.get():
        yield
        return
    token = _deadlines.set((time.monotonic() + MAX_SECONDS, time.thread_time() + MAX_SECONDS))
    try:
        yield
    finally:
        _deadlines.reset(token)


def out_of_time(needed: float = 0) -> bool:
    """Whether fewer seconds are left than needed. The wall clock is the cheaper one, and never behind."""
    if not (deadlines := _deadlines.get()):
        return False
    return time.monotonic() + needed > deadlines[0] and time.thread_time() + needed > deadlines[1]


def check_time(needed: float = 0) -> None:
    if out_of_time(needed):
        raise Unreadable(f"takes over {MAX_SECONDS} seconds to parse")


def check_density(code: bytes) -> None:
    """The parser's memory cannot be watched, so what would fill it is refused beforehand."""
    if len(code) > MAX_TOKENS and _count_tokens(code) > MAX_TOKENS:
        raise Unreadable(f"has over {MAX_TOKENS:,} words, punctuation marks and lines")
    if len(code) > MAX_STATEMENTS and code.count(b"\n") + code.count(b";") > MAX_STATEMENTS:
        raise Unreadable(f"has over {MAX_STATEMENTS:,} lines and semicolons")
    steps = np.frombuffer(code.translate(_BRACKET_STEPS, _NOT_BRACKETS), np.int8)
    if len(steps) > MAX_OPEN_BRACKETS and np.cumsum(steps).max() > MAX_OPEN_BRACKETS:
        raise Unreadable(f"nests more than {MAX_OPEN_BRACKETS:,} brackets")


def _count_tokens(code: bytes) -> int:
    in_word = _IN_WORD[np.frombuffer(code, np.uint8)]
    words = np.count_nonzero(in_word[1:] & ~in_word[:-1])
    marks_and_lines = np.count_nonzero(~in_word) - code.count(b" ") - code.count(b"\t")
    return int(words + marks_and_lines)
