"""Tells the user what could not be read, in a few lines however many files there are."""

import numpy as np

from ctxrepair.feedback import notice, plural
from ctxrepair.index.index import Index
from ctxrepair.repo.attributes import has_driver
from ctxrepair.repo.blobs import blob_id

MOST_NAMED = 3  # files with one problem; a folder of data would otherwise bury the answer


def note_skipped(problems: dict[str, str]) -> None:
    """Each path has the end of the sentence "PATH ...", as in "is binary"."""
    paths_with: dict[str, list[str]] = {}
    for path, problem in problems.items():
        paths_with.setdefault(problem, []).append(path)
    for problem, paths in paths_with.items():
        if len(paths) > MOST_NAMED:
            notice(
                f"skipped {len(paths):,} files like {paths[0]}, which {problem}; ctx.exclude silences this"
            )
            continue
        for path in paths:
            notice(f"skipped {path}, which {problem}; ctx.exclude silences this")


def note_unread(lines: dict[str, int]) -> None:
    """Each path has a line with syntax that is broken, or too new for its grammar."""
    if not lines:
        return
    places = ", ".join(f"{path}:{line}" for path, line in list(lines.items())[:MOST_NAMED])
    if len(lines) > MOST_NAMED:
        places += f" and in {plural(len(lines) - MOST_NAMED, 'more file')}"
    notice(f"could not parse the syntax at {places}; code there may be missed")


def behind_filter(name: str) -> str:
    return f"shows no code as the Git filter '{name}' stores it"


def skipped_files(index: Index) -> dict[str, str]:
    problems = {entry.path: entry.problem for entry in index.entries if entry.problem}
    for path, name in _hidden_by_filters(index).items():
        problems[path] = behind_filter(name)
    return problems


def unread_lines(index: Index) -> dict[str, int]:
    """The first of each file that has some."""
    lines = index.files.unread_line
    return {index.entries[number].path: int(lines[number]) for number in np.flatnonzero(lines)}


def _hidden_by_filters(index: Index) -> dict[str, str]:
    """Files without methods that were read as a filter stores them, each with the filter's name."""
    snapshot, without_methods = index.snapshot, []
    empty = blob_id(snapshot.repo, b"")
    for number in np.flatnonzero(index.files.method_count == 0):
        entry = index.entries[number]
        if not entry.problem and entry.blob != empty:
            without_methods.append(entry.path)
    hidden = {}
    for path, conversion in snapshot.conversions_of(without_methods).items():
        read_from_disk = snapshot.blobs[path] in snapshot.unstored
        if conversion.filter and not (read_from_disk and has_driver(snapshot.repo, conversion.filter)):
            hidden[path] = conversion.filter
    return hidden
