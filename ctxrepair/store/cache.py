"""The disposable cache: small values in SQLite, large arrays in files.

Every key names the content that its value was made from, so nothing goes stale, and every value carries
a checksum. Whatever cannot be read counts as absent and whatever cannot be written is dropped: the
cache changes how long an answer takes, never the answer.
"""

import hashlib
import marshal
import os
import re
import sqlite3
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ctxrepair import __version__
from ctxrepair.batches import batches
from ctxrepair.feedback import notice
from ctxrepair.files import DRAFT_NAME, write_atomically
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.packing import packed_chunks, unpack

T = TypeVar("T")

SECONDS_TO_WAIT_FOR_LOCK = 0.5  # writers hold it for milliseconds
KEYS_PER_STATEMENT = 500
ARRAY_FILES_PER_KIND = 3  # the working tree, HEAD and one more

# CTXREPAIR_CACHE may name a folder that holds other things, so only these names are ever deleted.
_OWN_FOLDER = re.compile(r"[0-9a-f]{24}")
_OWN_FILE = re.compile(
    rf"\d+\.\d+\.\d+\w*\.sqlite(-journal)?|[0-9a-f]{{8}}-[0-9a-f]{{24}}\.arrays|{DRAFT_NAME}"
)


def cache_root() -> Path:
    if chosen := os.environ.get("CTXREPAIR_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("ctxrepair", appauthor=False)


def digest(*parts: object) -> str:
    """A short key for a sequence of strings and numbers."""
    text = "\0".join(map(str, parts))
    return hashlib.sha1(text.encode(errors="surrogatepass"), usedforsecurity=False).hexdigest()[:24]


class Cache:
    """One repository's share of the cache. A `kind` is a name with the version of the code that fills it."""

    def __init__(self, repository: Path, limit: int) -> None:
        self.folder = cache_root() / "repositories" / digest(repository)
        self.limit = limit
        self._database = self.folder / f"{__version__}.sqlite"
        self._connection: sqlite3.Connection | None = None
        self._opened_by = 0
        self._written_since_trim = limit  # so that the first write checks the size

    def get_many(self, kind: str, keys: Iterable[str]) -> dict[str, bytes]:
        wanted = {f"{kind}:{key}": key for key in keys}
        values = {}
        with self._tolerating_faults():
            for names in batches(list(wanted), KEYS_PER_STATEMENT):
                query = f"SELECT key, checksum, value FROM entry WHERE key IN ({','.join('?' * len(names))})"
                for name, checksum, value in self._connect().execute(query, names).fetchall():
                    if name in wanted and isinstance(value, bytes) and checksum == _checksum(name, value):
                        values[wanted[name]] = value
        return values

    def put_many(self, kind: str, values: Mapping[str, bytes]) -> None:
        if not values:
            return
        rows = []
        for key, value in values.items():
            name = f"{kind}:{key}"
            rows.append((name, _checksum(name, value), value))
        with self._tolerating_faults():
            with self._connect() as connection:
                connection.executemany("INSERT OR REPLACE INTO entry VALUES (?, ?, ?)", rows)
            self._count_written(sum(map(len, values.values())))

    def remember(self, kind: str, key: str, compute: Callable[[], T]) -> T:
        """The cached result of `compute`, which must be made of built-in types."""
        if stored := self.get_many(kind, [key]):
            return marshal.loads(stored[key])  # type: ignore[no-any-return]
        value: Any = compute()
        self.put_many(kind, {key: marshal.dumps(value)})
        return value  # type: ignore[no-any-return]

    def load_arrays(self, kind: str, key: str | None = None) -> Arrays | None:
        """The arrays saved under a key, or with no key the last used of their kind."""
        with suppress(OSError):
            for path in [self._array_file(kind, key)] if key else self._array_files(kind)[:1]:
                content = memoryview(np.fromfile(path, np.uint8).data)
                if content[-4:] == _checksum(path.name, content[:-4]).to_bytes(4):
                    with suppress(OSError):
                        os.utime(path)
                    return unpack(content)
        return None

    def has_arrays(self, kind: str) -> bool:
        return bool(self._array_files(kind))

    def save_arrays(self, kind: str, key: str, arrays: Arrays) -> None:
        path, chunks = self._array_file(kind, key), packed_chunks(arrays)
        with self._tolerating_faults():
            self.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(path, *chunks, _checksum(path.name, *chunks).to_bytes(4))
            for old in self._array_files(kind)[ARRAY_FILES_PER_KIND:]:
                old.unlink(missing_ok=True)
            self._count_written(sum(map(len, chunks)))

    def size(self) -> int:
        return sum(status.st_size for _, status in _oldest_first(_own_files(self.folder)))

    def clear(self) -> None:
        self._connection = None
        for path in _own_files(self.folder):
            path.unlink(missing_ok=True)
        with suppress(OSError):
            self.folder.rmdir()

    def write_problem(self) -> str | None:
        """Why nothing can be saved, found by trying."""
        probe = self._array_file("probe", "")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(probe, b"probe")
            probe.unlink(missing_ok=True)
        except OSError as error:
            return f"cannot write the cache in {cache_root()} ({error.strerror}); set CTXREPAIR_CACHE"
        return None

    def _array_file(self, kind: str, key: str) -> Path:
        return self.folder / f"{digest(kind, __version__)[:8]}-{digest(key)}.arrays"

    def _array_files(self, kind: str) -> list[Path]:
        prefix = f"{digest(kind, __version__)[:8]}-"
        files = [path for path in _own_files(self.folder) if path.name.startswith(prefix)]
        return [path for path, _ in reversed(_oldest_first(files))]

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None or self._opened_by != os.getpid():
            self.folder.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(self._database, SECONDS_TO_WAIT_FOR_LOCK, check_same_thread=False)
            # Only Python's cycle collector would close it, by when a server may have opened thousands.
            weakref.finalize(self, connection.close)
            if not self._database.stat().st_size:
                connection.execute("PRAGMA auto_vacuum = FULL")  # so that the file shrinks when trimmed
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute(
                "CREATE TABLE IF NOT EXISTS entry (key TEXT PRIMARY KEY, checksum INT, value BLOB)"
            )
            self._connection, self._opened_by = connection, os.getpid()
        return self._connection

    @contextmanager
    def _tolerating_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")) or isinstance(error, FileNotFoundError):
                return  # another run is using the cache, or trimming it
            self._connection = None
            if isinstance(error, OSError) or code.startswith(
                ("SQLITE_FULL", "SQLITE_CANTOPEN", "SQLITE_IOERR")
            ):
                notice(f"cannot write the cache in {cache_root()}, so runs are slow; set CTXREPAIR_CACHE")
            else:
                with suppress(OSError):
                    self._database.unlink()

    def _count_written(self, size: int) -> None:
        self._written_since_trim += size
        if self._written_since_trim >= self.limit // 20:
            self._written_since_trim = 0
            self._trim()

    def _trim(self) -> None:
        """Drop the oldest files of any repository, and at last this one's oldest values."""
        own = _own_files(self.folder)
        for folder in self.folder.parent.iterdir():
            if _OWN_FOLDER.fullmatch(folder.name) and folder != self.folder and not folder.is_symlink():
                own += _own_files(folder)
        files = _oldest_first(own)
        excess = sum(status.st_size for _, status in files) - self.limit
        for path, status in files:
            if excess > 0 and not str(path).startswith(str(self._database)):
                path.unlink(missing_ok=True)
                excess -= status.st_size
        if excess > 0:
            with self._connect() as connection:
                connection.execute(
                    "DELETE FROM entry WHERE rowid IN (SELECT rowid FROM (SELECT rowid, "
                    "sum(length(value) + 200) OVER (ORDER BY rowid DESC) AS size FROM entry) WHERE size > ?)",
                    [self.limit // 2],
                )


def _checksum(name: str, *chunks: bytes | memoryview) -> int:
    """The name counts too, so that a sound value under the wrong key is refused."""
    checksum = zlib.crc32(name.encode())
    for chunk in chunks:
        checksum = zlib.crc32(chunk, checksum)
    return checksum


def _own_files(folder: Path) -> list[Path]:
    try:
        return [path for path in folder.iterdir() if _OWN_FILE.fullmatch(path.name)]
    except OSError:
        return []


def _oldest_first(paths: Iterable[Path]) -> list[tuple[Path, os.stat_result]]:
    found = []
    for path in paths:
        with suppress(OSError):
            found.append((path, path.stat()))
    return sorted(found, key=lambda pair: pair[1].st_mtime_ns)
