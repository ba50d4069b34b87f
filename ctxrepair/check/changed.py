"""What a change changed, as places: the `targets` of its report."""

import re
from typing import NamedTuple

from ctxrepair.check import dismissals
from ctxrepair.check.change import Change
from ctxrepair.index.changes import Edit, is_indexed, locate
from ctxrepair.index.declaration_edits import DeclarationEdit, declaration_edits_in, locate_declaration
from ctxrepair.index.index import Index
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.places import Place, whole_file
from ctxrepair.index.texts import Lines
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.lexer import find_tokens_between_comments
from ctxrepair.syntax.outline import Outline


class EditedDeclaration(NamedTuple):
    place: Place  # as it is now, or as it was if it is gone
    edit: DeclarationEdit
    outlines: ChangedOutlines


def changed_places(change: Change) -> list[Place]:
    """Methods, then declarations, then the files whose change is in neither."""
    places = []
    covered = {dismissals.FILE}
    for edit in change.method_edits or []:
        if place := edited_method(change, edit):
            places.append(place)
            covered |= {edit.old_path, edit.path}
    for edited in edited_declarations(change):
        places.append(edited.place)
        covered.add(edited.place.path)

    outlines_of = {outlines.path: outlines for outlines in change.outlines}
    for path in change.paths:
        if path not in covered and _is_worth_listing(change, path, outlines_of.get(path)):
            places.append(whole_file(path))
    return places


def edited_method(change: Change, edit: Edit) -> Place | None:
    """As it is now, or as it was if it is gone. None if its file could not be indexed."""
    if edit.new:
        index, path, version = change.new_index, edit.path, edit.new
    else:
        assert edit.old
        index, path, version = change.old_index, edit.old_path, edit.old
    if not is_indexed(index, path):
        return None
    return index.method(locate(index, path, version))


def edited_declarations(change: Change) -> list[EditedDeclaration]:
    """In the files that results may come from. As with methods, those of a sweep are not told apart."""
    if change.method_edits is None:
        return []
    edited = []
    for outlines in change.outlines:
        path = outlines.path
        if path in change.moved_paths or not change.project.shows_in(change.side_with(path), path):
            continue
        for edit in declaration_edits_in(outlines):
            index = change.new_index if edit.new else change.old_index
            if place := _declaration_in(index, edit):
                edited.append(EditedDeclaration(place, edit, outlines))
    return edited


def _declaration_in(index: Index, edit: DeclarationEdit) -> Place | None:
    declaration = edit.new or edit.old
    assert declaration
    number = locate_declaration(index, edit.path, declaration)
    if number is None or index.files.generated[index.declaration_file[number]]:
        return None
    return index.declaration(number)


def _is_worth_listing(change: Change, path: str, outlines: ChangedOutlines | None) -> bool:
    """Not other people's files, nor source that only moved, or has only new comments or formatting."""
    snapshot = change.side_with(path)
    if change.project.role(snapshot, path) not in (None, "tests", *change.project.settings.include):
        return False
    language = language_in(snapshot, path)
    if not language:
        return True
    file = change.files.get(path)
    if not file or path in change.moved_paths:
        return False
    old_lines, new_lines = file.old_lines, file.new_lines
    if outlines and change.method_edits is not None and change.project.shows_in(snapshot, path):
        # Its methods were compared and none was edited, though some may have moved.
        old_lines = _outside_methods(old_lines, outlines.old)
        new_lines = _outside_methods(new_lines, outlines.new)
    return _words_of_code(language, old_lines) != _words_of_code(language, new_lines)


def _outside_methods(lines: Lines, outline: Outline) -> Lines:
    inside: set[int] = set()
    for method in outline.methods:
        if not method.is_test:
            inside.update(range(method.line, method.end_line + 1))
    return tuple(line for number, line in enumerate(lines, 1) if number not in inside)


def _words_of_code(language: Language, lines: Lines) -> list[str]:
    """A formatter changes spaces, quotes and brackets, but no word."""
    tokens = [match[0] for match in find_tokens_between_comments(language, "\n".join(lines))]
    return re.findall(r"\w+", " ".join(tokens))
