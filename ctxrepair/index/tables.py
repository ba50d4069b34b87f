"""The rows of all of a snapshot's files, end to end. Only files never seen before are parsed."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ctxrepair.feedback import progress
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import starts_of
from ctxrepair.store.cache import Arrays, Cache, digest, pack, unpack
from ctxrepair.syntax.languages import language_named, language_of

VERSION = 2  # of the parsed rows: raise it with any change to `syntax` or `columns` that alters them
FILES_PER_JOB = 25
DERIVED = ("graph", "norm")  # tables that are computed from the whole, and belong to no file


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
    known = {entry[:2]: number for number, entry in enumerate(entries_of(earlier))} if earlier else {}
    fresh = _rows_of_files(
        snapshot, [path for path in paths if (path, snapshot.blobs[path]) not in known], cache
    )

    plan: list[range | Arrays] = []
    for path in paths:
        number = known.get((path, snapshot.blobs[path]))
        if number is None:
            plan += [unpack(fresh.pop(path))] if path in fresh else []
        elif plan and isinstance(run := plan[-1], range) and run.stop == number:
            plan[-1] = range(run.start, number + 1)
        else:
            plan.append(range(number, number + 1))
    return _splice(plan, earlier or {}) if plan else _no_rows()


def _splice(plan: list[range | Arrays], earlier: Arrays) -> Arrays:
    names = earlier or next(piece for piece in plan if isinstance(piece, dict))
    starts: Arrays = {}
    spliced = {}
    for name in list(names):
        table = name.partition(".")[0]
        if table in DERIVED:
            continue
        if earlier and table not in starts:
            one_each = np.ones_like(earlier["file.entry"])
            starts[table] = starts_of(one_each if table == "file" else earlier[f"file.{table}"])
        spliced[name] = np.concatenate(
            [
                earlier[name][starts[table][piece.start] : starts[table][piece.stop]]
                if isinstance(piece, range)
                else piece.pop(name)
                for piece in plan
            ]
        )
    return spliced


def _no_rows() -> Arrays:
    from ctxrepair.index.columns import file_columns

    return {name: rows[:0] for name, rows in file_columns(language_named("python"), "", "", b"").items()}


def _rows_of_files(snapshot: Snapshot, paths: list[str], cache: Cache) -> dict[str, bytes]:
    # The path is part of the key because module names and relative imports depend on it.
    kind, keys = f"file{VERSION}", {path: digest(snapshot.blobs[path], path) for path in paths}
    stored = cache.get_many(kind, keys.values())
    found = {path: stored[key] for path, key in keys.items() if key in stored}
    for parsed in _parse_all(snapshot, [path for path in paths if path not in found]):
        cache.put_many(kind, {keys[path]: rows for path, rows in parsed.items()})
        found |= parsed
    return found


def _parse_all(snapshot: Snapshot, paths: list[str]) -> Iterator[dict[str, bytes]]:
    if not paths:
        return iter(())
    from ctxrepair.parallel import map_in_processes

    jobs = []
    for start in range(0, len(paths), FILES_PER_JOB):
        blobs = {path: snapshot.blobs[path] for path in paths[start : start + FILES_PER_JOB]}
        unstored = {blob: snapshot.unstored[blob] for blob in blobs.values() if blob in snapshot.unstored}
        jobs.append(replace(snapshot, blobs=blobs, unstored=unstored))
    return progress(map_in_processes(_parse, jobs), f"Indexing {len(paths):,} files", len(jobs))


def _parse(snapshot: Snapshot) -> dict[str, bytes]:
    from ctxrepair.index.columns import file_columns

    return {
        path: pack(file_columns(language, path, snapshot.blobs[path], content))
        for path, content in snapshot.read_many(snapshot.blobs).items()
        if (language := language_of(path))
    }
