"""Ctrl-C. Python raises it wherever the program happens to be, and not every place can pass it on."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

RETRY_SECONDS = 0.05

_pressed = False


def watch() -> None:
    """Remember Ctrl-C from now on, since a library may turn `KeyboardInterrupt` into any other error."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is in a shell's background job
        signal.signal(signal.SIGINT, _interrupt)
        sys.unraisablehook = _retry_if_dropped


def pressed() -> bool:
    return _pressed


@contextmanager
def postponed() -> Iterator[list[int]]:
    """Keep the signals that end the program until the block is over. The list holds those that came."""
    arrived: list[int] = []
    handlers = {}
    try:
        if threading.current_thread() is threading.main_thread():  # handlers run in no other
            for number in (signal.SIGINT, signal.SIGTERM):
                if callable(handler := signal.getsignal(number)):
                    handlers[number] = handler
                    signal.signal(number, lambda number, _frame: arrived.append(number))
        yield arrived
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if arrived:
            signal.raise_signal(arrived[0])


def _interrupt(_number: int, _frame: object) -> NoReturn:
    global _pressed
    _pressed = True
    raise KeyboardInterrupt


def _retry_if_dropped(dropped: "sys.UnraisableHookArgs") -> None:
    """In a finalizer, such as one that every import runs, Python prints an exception and carries on."""
    if not _pressed:
        sys.__unraisablehook__(dropped)
    elif dropped.exc_type is KeyboardInterrupt:
        timer = threading.Timer(RETRY_SECONDS, _thread.interrupt_main)
        timer.daemon = True
        timer.start()
