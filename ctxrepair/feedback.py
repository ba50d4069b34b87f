"""Notices and progress. Both go to stderr, so that stdout holds only results."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

# A bar that flashes by is noise, and importing rich would slow a warm query by a third.
SECONDS_BEFORE_BAR = 0.3
SECONDS_BETWEEN_LOG_LINES = 30
LONGEST_CODE_LINE = 200  # characters that are shown; a data file may be all one line

# Control codes, line separators, text-direction overrides, and undecodable bytes of a file name.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)
_recorded: ContextVar[list[str] | None] = ContextVar("recorded", default=None)
_checkpoint: ContextVar[Callable[[], None] | None] = ContextVar("checkpoint", default=None)
_said: set[str] = set()


def printable(text: str) -> str:
    """One line of a user's text, with whatever a terminal would obey spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found.group())[1:-1].replace("\\udc", "\\x"), text)


def shortened(line: str) -> str:
    if len(line) <= LONGEST_CODE_LINE:
        return line
    return f"{line[:LONGEST_CODE_LINE]}..."


def shell_word(text: str) -> str:
    """A user's text as one word to paste into bash, zsh or fish.

    Quotes and backslashes stay outside the quotes, since only there do the three read them alike.
    """
    text = printable(text)
    if re.fullmatch(r"[\w./:+-]+", text, re.ASCII):
        return text
    quoted = re.sub(r"['\\]", r"'\\\g<0>'", text)
    return f"'{quoted}'"


def notice(text: str) -> None:
    """Tell the user something, once."""
    record = _recorded.get()
    if record is not None and text not in record:
        record.append(text)
    collected = _collected.get()
    if collected is not None:
        if text not in collected:
            collected.append(text)
    elif text not in _said:
        _said.add(text)
        print(f"git ctx: {printable(text)}", file=sys.stderr, flush=True)


@contextmanager
def quiet() -> Iterator[list[str]]:
    """Hide progress, and collect notices in a list instead of printing them."""
    notices: list[str] = []
    token = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(token)


@contextmanager
def recorded() -> Iterator[list[str]]:
    """Keep a list of the notices, which still go where they would have gone."""
    notices: list[str] = []
    token = _recorded.set(notices)
    try:
        yield notices
    finally:
        _recorded.reset(token)


@contextmanager
def cancellable(raise_if_cancelled: Callable[[], None]) -> Iterator[None]:
    """Call a function between the steps of any slow work. It ends the work by raising."""
    token = _checkpoint.set(raise_if_cancelled)
    try:
        yield
    finally:
        _checkpoint.reset(token)


def checkpoint() -> None:
    """A place where a server's cancelled call may end. `progress` has one before each item."""
    if raise_if_cancelled := _checkpoint.get():
        raise_if_cancelled()


def progress(items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """Yield the items. Slow work gets a bar in a terminal, and a line now and then in a log."""
    if _checkpoint.get():
        items = _with_checkpoints(items)
    if _collected.get() is not None:
        return iter(items)
    return (_with_bar if sys.stderr.isatty() else _with_log_lines)(iter(items), label, total)


def _with_checkpoints(items: Iterable[T]) -> Iterator[T]:
    for item in items:
        checkpoint()
        yield item


def _with_log_lines(items: Iterator[T], label: str, total: int) -> Iterator[T]:
    last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last > SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            print(f"{printable(label)}: {done}/{total}", file=sys.stderr, flush=True)


def _with_bar(items: Iterator[T], label: str, total: int) -> Iterator[T]:
    started = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if done < total and time.monotonic() - started > SECONDS_BEFORE_BAR:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
                task = bar.add_task(escape(printable(label)), total=total, completed=done)
                for later in items:
                    yield later
                    bar.advance(task)


def percentage(probability: float) -> str:
    """Never 0% or 100%, which would claim too much."""
    if probability < 0.005:
        return "<1%"
    return f"{min(probability, 0.99):.0%}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
