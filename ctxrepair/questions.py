"""Questions for the user. Only a command that allows them asks any, so the hook and the servers never do."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ctxrepair.feedback import printable

_allowed: ContextVar[bool] = ContextVar("allowed", default=False)


@contextmanager
def questions_allowed() -> Iterator[None]:
    token = _allowed.set(True)
    try:
        yield
    finally:
        _allowed.reset(token)


def can_ask() -> bool:
    """Whether somebody is there to answer. With the output piped, a pager may be reading the same keys."""
    is_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
    return _allowed.get() and is_terminal and not _is_in_background()


def agrees(question: str) -> bool:
    """Anything but a plain yes is a no."""
    print(f"git ctx: {printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _is_in_background() -> bool:
    """After `git ctx index &`, reading an answer would stop the job."""
    try:
        return os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp()
    except (OSError, AttributeError):  # no job control here
        return False
