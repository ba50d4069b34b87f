"""Short-lived notes on what is slow to find out, such as a failed download or whether torch sees a GPU."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ctxrepair.files import write_atomically
from ctxrepair.store.cache import cache_root

SECONDS_KEPT = 24 * 3600


def recall(key: str, seconds: float = SECONDS_KEPT) -> str | None:
    with suppress(OSError, ValueError):
        age = time.time() - int(_file(key).stat().st_mtime)
        if 0 <= age < seconds:
            return _file(key).read_bytes().decode(errors="surrogatepass") or None
    return None


def keep(key: str, text: str) -> None:
    with suppress(OSError):
        _file(key).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_file(key), text.encode(errors="surrogatepass"))  # it may hold any path


def recall_or_ask(key: str, ask: Callable[[], str]) -> str:
    text = recall(key)
    if text is None:
        text = ask()
        keep(key, text)
    return text


def forget(key: str) -> None:
    with suppress(OSError):
        _file(key).unlink()


def _file(key: str) -> Path:
    return cache_root() / "models" / key
