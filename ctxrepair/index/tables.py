"""The rows of all of a snapshot's files, end to end. Only files never seen before are parsed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ctxrepair.batches import batches
from ctxrepair.feedback import progress
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays, starts_of
from ctxrepair.store.cache import Cache, digest
from ctxrepair.store.packing import pack, unpack
from ctxrepair.syntax.languages import language_named, language_of

VERSION = 4  # of the parsed rows: raise it with any change to `syntax` or `columns` that alters them
FILES_PER_JOB = 25
DERIVED = ("graph", "norm")  # tables that are computed from the whole, and belong to no file

Piece = range | Arrays  # a run of files in the earlier tables, or the rows of one new file


class Entry(NamedTuple):
    path: str
    blob: str
    module: str
    problem: str  # why the file was skipped, if it was


def entries_of(tables: Arrays) -> list[Entry]:
    fields = iter(tables["entry.byte"].tobytes().decode(errors="surrogateescape").split("\0"))
    return list(map(Entry._make, zip(fields, fields, fields, fields, strict=False)))


def assemble(snapshot: Snapshot, paths: list[str], cache: Cache, earlier: Arrays | None) -> Arrays:
    """Unchanged files are copied from `earlier` tables in runs. Files that cannot be had are left out."""
    earlier_numbers = {}
    for number, entry in enumerate(entries_of(earlier) if earlier else ()):
        if snapshot.blobs.get(entry.path) == entry.blob:
            earlier_numbers[entry.path] = number
    fresh = _rows_of_files(snapshot, [path for path in paths if path not in earlier_numbers], cache)

    pieces: list[Piece] = []
    for path in paths:
        if path in earlier_numbers:
            _add_earlier_file(pieces, earlier_numbers[path])
        elif path in fresh:
            pieces.append(unpack(fresh.pop(path)))
    if not pieces:
        return _no_rows()
    return _splice(pieces, earlier or {})


def _add_earlier_file(pieces: list[Piece], number: int) -> None:
    if pieces and isinstance(last := pieces[-1], range) and last.stop == number:
        pieces[-1] = range(last.start, number + 1)
    else:
        pieces.append(range(number, number + 1))


def _splice(pieces: list[Piece], earlier: Arrays) -> Arrays:
    sample = earlier or next(piece for piece in pieces if isinstance(piece, dict))
    starts: Arrays = {}  # for each table of `earlier`, each file's first row
    spliced = {}
    for column in list(sample):
        table = column.partition(".")[0]
        if table in DERIVED:
            continue
        if earlier and table not in starts:
            starts[table] = _first_rows(earlier, table)
        parts = []
        for piece in pieces:
            if isinstance(piece, range):
                parts.append(earlier[column][starts[table][piece.start] : starts[table][piece.stop]])
            else:
                parts.append(piece.pop(column))  # so that its memory is freed as the whole grows
        spliced[column] = np.concatenate(parts)
    return spliced


def _first_rows(tables: Arrays, table: str) -> np.ndarray:
    if table == "file":
        return np.arange(len(tables["file.entry"]) + 1)
    return starts_of(tables[f"file.{table}"])


def _no_rows() -> Arrays:
    from ctxrepair.index.columns import file_columns

    of_an_empty_file = file_columns(language_named("python"), "", "", b"")
    return {name: rows[:0] for name, rows in of_an_empty_file.items()}


def _rows_of_files(snapshot: Snapshot, paths: list[str], cache: Cache) -> dict[str, bytes]:
    """Each file's packed rows, from the cache or else by parsing it."""
    kind = f"file{VERSION}"
    # The path is part of the key because module names and relative imports depend on it.
    keys = {path: digest(snapshot.blobs[path], path) for path in paths}
    stored = cache.get_many(kind, keys.values())
    rows = {path: stored[key] for path, key in keys.items() if key in stored}
    for parsed in _parse_all(snapshot, [path for path in paths if path not in rows]):
        cache.put_many(kind, {keys[path]: packed for path, packed in parsed.items()})
        rows |= parsed
    return rows


def _parse_all(snapshot: Snapshot, paths: list[str]) -> Iterator[dict[str, bytes]]:
    if not paths:
        return iter(())
    from ctxrepair.parallel import map_in_processes

    jobs = [snapshot.only(batch) for batch in batches(paths, FILES_PER_JOB)]
    return progress(map_in_processes(_parse, jobs), f"Indexing {len(paths):,} files", len(jobs))


def _parse(snapshot: Snapshot) -> dict[str, bytes]:
    from ctxrepair.index.columns import file_columns

    rows = {}
    for path, content in snapshot.read_many(snapshot.blobs).items():
        if language := language_of(path):
            rows[path] = pack(file_columns(language, path, snapshot.blobs[path], content))
    return rows
