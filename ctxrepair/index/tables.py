"""The rows of all of a snapshot's files, end to end. Only files never seen before are parsed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ctxrepair.batches import batches
from ctxrepair.feedback import progress
from ctxrepair.index.imports.placement import Placement
from ctxrepair.index.schema import Entry
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays, starts_of
from ctxrepair.store.cache import Cache, digest
from ctxrepair.store.packing import pack, unpack
from ctxrepair.syntax.languages import language_in, language_named

VERSION = 11  # of the parsed rows: raise it with any change to `syntax` or `columns` that alters them
FILES_PER_JOB = 25
CONTEXT_DIGITS = 12  # enough to tell apart the few contexts that one version of a file ever has
DERIVED = ("graph", "norm")  # tables that are computed from the whole, and belong to no file

Piece = range | Arrays  # a run of files in the earlier tables, or the rows of one new file


class Source(NamedTuple):
    """A file to be indexed, with all that its rows depend on."""

    entry: Entry
    placement: Placement


def entries_of(tables: Arrays) -> list[Entry]:
    fields = iter(tables["entry.byte"].tobytes().decode(errors="surrogateescape").split("\0"))
    return list(map(Entry._make, zip(*[fields] * len(Entry._fields), strict=False)))


def sources_of(snapshot: Snapshot, paths: Iterable[str]) -> dict[str, Source]:
    from ctxrepair.index.imports.layout import Layout  # a warm query reads no manifest

    layout = Layout(snapshot)
    sources = {}
    for path in paths:
        if language := language_in(snapshot, path):
            placement = layout.place(path, language)
            context = digest(language.name, placement)[:CONTEXT_DIGITS]
            sources[path] = Source(Entry(path, snapshot.blobs[path], context), placement)
    layout.manifests.report_broken()
    return sources


def assemble(
    snapshot: Snapshot,
    sources: dict[str, Source],
    cache: Cache,
    earlier: Arrays | None,
    given: dict[str, Arrays] | None = None,
) -> Arrays:
    """Unchanged files are copied from `earlier` tables in runs. Files that cannot be had are left out.

    The rows that are `given` for some files take the place of their usual ones.
    """
    given = given or {}
    earlier_numbers = {}
    for number, entry in enumerate(entries_of(earlier) if earlier else ()):
        wanted = sources.get(entry.path)
        if wanted and wanted.entry.blob == entry.blob and wanted.entry.context == entry.context:
            earlier_numbers[entry.path] = number
    unknown = [sources[path] for path in sources if path not in earlier_numbers and path not in given]
    fresh = _rows_of_files(snapshot, unknown, cache)

    pieces: list[Piece] = []
    for path in sources:
        if path in given:
            pieces.append(dict(given[path]))
        elif path in earlier_numbers:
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

    of_an_empty_file = file_columns(language_named("python"), Entry("", "", ""), Placement(), b"")
    return {name: rows[:0] for name, rows in of_an_empty_file.items()}


def _rows_of_files(snapshot: Snapshot, sources: list[Source], cache: Cache) -> dict[str, bytes]:
    """Each file's packed rows, from the cache or else by parsing it."""
    kind = f"file{VERSION}"
    keys = {source.entry.path: digest(*source.entry) for source in sources}
    stored = cache.get_many(kind, keys.values())
    rows = {path: stored[key] for path, key in keys.items() if key in stored}
    for parsed in _parse_all(snapshot, [source for source in sources if source.entry.path not in rows]):
        cache.put_many(kind, {keys[path]: packed for path, packed in parsed.items()})
        rows |= parsed
    return rows


def _parse_all(snapshot: Snapshot, sources: list[Source]) -> Iterator[dict[str, bytes]]:
    if not sources:
        return iter(())
    from ctxrepair.parallel import map_in_processes

    jobs = []
    for batch in batches(sources, FILES_PER_JOB):
        placed = {source.entry.path: source for source in batch}
        jobs.append((snapshot.only(placed), placed))
    return progress(map_in_processes(_parse, jobs), f"Indexing {len(sources):,} files", len(jobs))


def _parse(job: tuple[Snapshot, dict[str, Source]]) -> dict[str, bytes]:
    from ctxrepair.index.columns import file_columns

    snapshot, sources = job
    rows = {}
    for path, content in snapshot.read_many(sources).items():
        if language := language_in(snapshot, path):
            rows[path] = pack(file_columns(language, *sources[path], content))
    return rows
