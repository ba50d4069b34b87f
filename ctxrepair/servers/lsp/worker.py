"""The one thread that does all slow work, so that the server keeps listening."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import TypeVar

from ctxrepair.feedback import cancellable, quiet

T = TypeVar("T")

# A workspace, and the trees that the parser keeps for all workspaces, serve one thread at a time.
_thread = ThreadPoolExecutor(max_workers=1)


async def in_worker(job: Callable[[], T]) -> T:
    """If the caller is cancelled, a job that waits never starts, and one that runs ends at its next step."""
    abandoned = threading.Event()

    def raise_if_abandoned() -> None:
        if abandoned.is_set():
            raise CancelledError

    def run() -> T:
        with quiet(), cancellable(raise_if_abandoned):
            return job()

    try:
        return await asyncio.wrap_future(_thread.submit(run))
    finally:
        abandoned.set()
