"""What two versions of a source file declare and import, in the stretch where they differ."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from ctxrepair.index.texts import ChangedFile
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.extract import definitions, definitions_in
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.outline import Outline, Span
from ctxrepair.syntax.parse import Parsed, parse
from ctxrepair.syntax.sections import differing_sections
from ctxrepair.text import Unreadable


class ChangedOutlines(NamedTuple):
    """A file that does not exist on one side has an empty outline there."""

    path: str
    old: Outline
    new: Outline


def changed_outlines(
    old: Snapshot, new: Snapshot, files: Mapping[str, ChangedFile]
) -> Iterator[ChangedOutlines]:
    """A file that cannot be parsed is left out; comparing its methods is what reports it."""
    for path, file in files.items():
        if language := language_in(new if path in new.blobs else old, path):
            with suppress(Unreadable):
                before = parse_lines(language, file.old_lines)
                after = parse_lines(language, file.new_lines, before)
                yield _outlines(path, before, after)


def parse_lines(language: Language, lines: tuple[str, ...], like: Parsed | None = None) -> Parsed:
    return parse(language, "\n".join([*lines, ""]), like)


def _outlines(path: str, before: Parsed, after: Parsed) -> ChangedOutlines:
    """Most edits touch a sliver of a file, and change none of the names that it defines."""
    if sections := differing_sections(before, after):
        return _outlines_of_sections(path, before, after, sections)
    prefix, suffix = common_ends(before.code, after.code)
    start = max(prefix - 1, 0)
    old = definitions(before, (start, len(before.code) - suffix + 1), path)
    new = definitions(after, (start, len(after.code) - suffix + 1), path)
    if _names(old) != _names(new):  # a name that left the sliver may stand elsewhere in the file
        old, new = definitions(before, None, path), definitions(after, None, path)
    return ChangedOutlines(path, old, new)


def _outlines_of_sections(
    path: str, before: Parsed, after: Parsed, sections: tuple[list[Span], list[Span]]
) -> ChangedOutlines:
    """Of the sections that differ, and of those that may define the same names again."""
    old, new = definitions_in(before, sections[0], path), definitions_in(after, sections[1], path)
    if _names(old) != _names(new):
        came_or_went = _definitions(old) ^ _definitions(new)
        sections = differing_sections(before, after, {name for name, _, _ in came_or_went}) or sections
        old, new = definitions_in(before, sections[0], path), definitions_in(after, sections[1], path)
    return ChangedOutlines(path, old, new)


def _definitions(outline: Outline) -> set[tuple[str, str, object]]:
    found: set[tuple[str, str, object]] = set()
    for method in outline.methods:
        found.add((method.name, method.local_name, (*method.parameters, method.is_abstract)))
    for declaration in outline.declarations:
        found.add((declaration.name, declaration.local_name, declaration.kind))
    return found


def _names(outline: Outline) -> list[object]:
    names: list[object] = [
        (method.local_name, method.parameters, method.is_abstract) for method in outline.methods
    ]
    names += [declaration.local_name for declaration in outline.declarations]
    return names + [(imported.local, imported.full_name) for imported in outline.imported]
