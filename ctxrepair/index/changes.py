"""The methods that differ between two snapshots."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ctxrepair.batches import batches
from ctxrepair.index.index import Index
from ctxrepair.index.notices import behind_filter, note_skipped, note_unread
from ctxrepair.repo.attributes import Conversion
from ctxrepair.repo.snapshot import Snapshot, why_unread
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.compare import MethodChange, Version, compare
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.parse import Parsed, parse
from ctxrepair.syntax.sections import differing_sections, unread_near
from ctxrepair.text import Unreadable, decode

FILES_PER_READ = 50


@dataclass(frozen=True)
class Edit:
    """An added method has no `old` version, and a removed one no `new`."""

    old_path: str
    path: str
    old: Version | None
    new: Version | None

    @property
    def modifies(self) -> bool:
        return bool(self.old and self.new)


def edits_between(old: Snapshot, new: Snapshot, wanted: Callable[[str], bool] = bool) -> list[Edit]:
    """Comments, formatting and methods that only moved, even to another file, are no edits."""
    paths = [path for path in old.changed_paths(new) if wanted(path) and _language(old, new, path)]
    edits = [Edit(path, path, change.old, change.new) for path, change in _changes(old, new, paths)]
    return _follow_moves(edits)


def locate(index: Index, path: str, version: Version) -> int:
    """A method's number in the index of the snapshot that this version comes from."""
    span, method = index.methods_in(path), version.method
    on_its_line = span.start + np.flatnonzero(index.methods.line[span.start : span.stop] == method.line)
    namesakes: list[int] = [
        number for number in on_its_line.tolist() if index.label(number).name == method.name
    ]
    for number in namesakes:
        if index.label(number).signature in ("", method.signature):
            return number
    return namesakes[0]


def is_indexed(index: Index, path: str) -> bool:
    """Comparing a file reads less of it than indexing does, so a file with edits may still be skipped."""
    number = index.file_numbers.get(path)
    if number is not None and (problem := index.entries[number].problem):
        note_skipped({path: problem})
    return bool(index.methods_in(path))


def _changes(old: Snapshot, new: Snapshot, paths: list[str]) -> Iterator[tuple[str, MethodChange]]:
    converted = new.conversions_of(paths)
    skipped: dict[str, str] = {}
    unread: dict[str, int] = {}
    for batch in batches(paths, FILES_PER_READ):
        before, after = old.read_many(old.blobs.keys() & batch), new.read_many(new.blobs.keys() & batch)
        for path in batch:
            if not (language := _language(old, new, path)):
                continue
            try:
                parsed = parse(language, _text(old, before, path))
                edited = parse(language, _text(new, after, path), parsed)
                if filter_name := converted.get(path, Conversion()).filter:
                    _refuse_if_hidden(parsed, filter_name)
                    _refuse_if_hidden(edited, filter_name)
                changes = compare(parsed, edited)
                if line := _unread_line_in_edit(parsed, edited):
                    unread[path] = line
            except Unreadable as problem:
                skipped[path] = str(problem)
                continue
            parsed.release_large_tree()  # to make room for indexing
            edited.release_large_tree()
            for change in changes:
                yield path, change
    note_skipped(skipped)
    note_unread(unread)


def _unread_line_in_edit(old: Parsed, new: Parsed) -> int:
    """0 if there is none. What was unread before, elsewhere in the file, hides nothing of this edit."""
    if old.code == new.code:
        return 0
    prefix, suffix = common_ends(old.code, new.code)
    first, last = new.line_at(prefix), new.line_at(len(new.code) - suffix)
    sections = differing_sections(old, new)
    for section in sections[1] if sections else [(prefix, len(new.code) - suffix)]:
        for start, end in unread_near(new, section):
            if new.line_at(end) >= first and new.line_at(start) <= last:
                return new.line_at(start)
    return 0


def _language(old: Snapshot, new: Snapshot, path: str) -> Language | None:
    return language_in(new, path) or language_in(old, path)


def _text(snapshot: Snapshot, contents: dict[str, bytes | None], path: str) -> str:
    """Empty on the side where the file does not exist, or is no source."""
    if path not in snapshot.blobs or not language_in(snapshot, path):
        return ""
    if path not in contents:
        raise Unreadable("this clone has not fetched")
    if (content := contents[path]) is None:
        raise Unreadable(why_unread(snapshot.blobs[path]))
    return decode(content).text


def _refuse_if_hidden(version: Parsed, filter_name: str) -> None:
    """Beside a cipher, every method would look added or removed."""
    if version.code.strip() and not definitions(version).methods:
        raise Unreadable(behind_filter(filter_name))


def _follow_moves(edits: list[Edit]) -> list[Edit]:
    """Join each removal to the addition that is the same method in another file."""
    edits = _join_moves(edits, lambda version: version.essence)
    return _join_moves(edits, lambda version: (version.method.local_name, version.method.signature))


def _join_moves(edits: list[Edit], identity: Callable[[Version], object]) -> list[Edit]:
    additions: dict[object, list[Edit]] = {}
    for edit in edits:
        if edit.new and not edit.old:
            additions.setdefault(identity(edit.new), []).append(edit)
    kept, joined = [], set()
    for edit in edits:
        if edit.old and not edit.new and (arrivals := additions.get(identity(edit.old))):
            arrival = arrivals.pop()
            joined.add(arrival)
            if arrival.new and arrival.new.essence != edit.old.essence:
                kept.append(Edit(edit.old_path, arrival.path, edit.old, arrival.new))
        else:
            kept.append(edit)
    return [edit for edit in kept if edit not in joined]
