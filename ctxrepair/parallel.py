"""Spreading work over the processor's cores."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from types import ModuleType
from typing import TypeVar

from ctxrepair import interrupts

T = TypeVar("T")
R = TypeVar("R")

# Forking saves each worker its imports, but the system libraries of macOS may crash in a forked child.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


def cores() -> int:
    """Those that this process may use, so `taskset` is obeyed."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_processes(function: Callable[[T], R], jobs: Sequence[T]) -> Iterator[R]:
    """Like `map`. It stays in this process where starting others is unsafe: beside threads or in a worker."""
    workers = min(cores(), len(jobs))
    if workers < 2 or threading.active_count() > 1 or os.name != "posix":
        yield from map(function, jobs)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children, current_process, get_context

    if current_process().daemon:  # as a worker of the caller's own pool is, which may have no children
        yield from map(function, jobs)
        return
    with _nothing_of_the_users_to_import():
        pool = ProcessPoolExecutor(workers, get_context(START_METHOD), _start_worker)
    others = set(active_children())
    try:
        # The workers start here, and inherit the blocked signal.
        with _nothing_of_the_users_to_import(), _ctrl_c(signal.SIG_BLOCK):
            results = pool.map(partial(_run_job, function), jobs)
        yield from results
    except BaseException:
        for worker in set(active_children()) - others:  # or else their jobs would be waited for
            with suppress(ProcessLookupError):
                if worker.pid:
                    os.kill(worker.pid, signal.SIGINT)
        raise
    finally:
        with _ctrl_c(signal.SIG_BLOCK):  # a second one must not strand the workers
            pool.shutdown(cancel_futures=True)


@contextmanager
def _nothing_of_the_users_to_import() -> Iterator[None]:
    """A spawned Python would run the caller's script again, and look for modules in the current folder."""
    script, was_safe = sys.modules["__main__"], os.environ.get("PYTHONSAFEPATH")
    sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = ModuleType("__main__"), "1"
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        if was_safe is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = was_safe


@contextmanager
def _ctrl_c(how: int) -> Iterator[None]:
    """Block or unblock the signal for a while."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    try:
        signal.pthread_sigmask(how, [signal.SIGINT])
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    interrupts.watch()
    threading.Thread(target=end_with_parent, daemon=True).start()


def _run_job(function: Callable[[T], R], job: T) -> R:
    """Ctrl-C reaches a worker only here. One that ended halfway through a reply would hang the pool."""
    if interrupts.pressed():
        raise KeyboardInterrupt
    with _ctrl_c(signal.SIG_UNBLOCK):
        return function(job)
