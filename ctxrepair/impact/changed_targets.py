"""The targets that a change holds: its methods, its declarations, and the files that have neither."""

from collections import Counter
from collections.abc import Mapping

from ctxrepair.feedback import notice
from ctxrepair.impact.lists.target_file import code_tokens, edited_targets
from ctxrepair.impact.subjects import Subject, places_by_path
from ctxrepair.index.changes import edits_between, is_indexed, locate
from ctxrepair.index.declaration_edits import DeclarationEdit, declaration_edits_in, locate_declaration
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.index.mentions import WORD
from ctxrepair.index.outlines import changed_outlines
from ctxrepair.index.project import Project
from ctxrepair.index.targets import Targets
from ctxrepair.index.texts import ChangedFile, Texts, changed_files
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.languages import language_in


def changed_subject(project: Project, old: Snapshot, new: Snapshot) -> Subject:
    method_edits = edits_between(old, new)
    files = _edited_files(project, old, new, also={edit.path for edit in method_edits})
    declaration_edits = _declaration_edits(old, new, files)
    with_edits = {edit.path for edit in method_edits} | {edit.path for edit in declaration_edits}
    index = project.index(new, with_edits)

    methods, declarations = set(), set()
    gone: dict[str, list[str]] = {}  # by path, the names of what was removed
    for edit in method_edits:
        if edit.new and is_indexed(index, edit.path):
            methods.add(locate(index, edit.path, edit.new))
        elif edit.old:
            gone.setdefault(edit.path, []).append(edit.old.method.name)
    for each in declaration_edits:
        if each.new and (number := locate_declaration(index, each.path, each.new)) is not None:
            declarations.add(number)
        elif each.old:
            gone.setdefault(each.path, []).append(each.old.name)
    whole = _changed_as_a_whole(new, [files[path] for path in files if path not in with_edits])
    targets = Targets(
        index, sorted(methods), sorted(declarations), [path for path in whole if path in new.blobs]
    )

    by_path = places_by_path(targets)
    target_files = []
    for path in sorted(files.keys() & {*with_edits, *whole} or files):
        language = language_in(new, path) or language_in(old, path)
        target_files.append(edited_targets(language, files[path], by_path.get(path, ()), gone.get(path, ())))
    if not by_path:
        notice(_why_no_target(old, new, removes=bool(gone or whole), edits_text=bool(files)))
    return Subject(targets, Excerpts(index), target_files)


def _edited_files(project: Project, old: Snapshot, new: Snapshot, also: set[str]) -> dict[str, ChangedFile]:
    """Without those that only moved. A binary file has no lines, but it has a name and a history."""
    changed = old.changed_paths(new)
    removed_blobs = {old.blobs[path] for path in changed if path not in new.blobs}
    added_blobs = {new.blobs[path] for path in changed if path not in old.blobs}
    moved_blobs = removed_blobs & added_blobs
    paths = []
    for path in changed:
        moved = (path in old.blobs) != (path in new.blobs) and (
            new.blobs.get(path) or old.blobs[path]
        ) in moved_blobs
        is_wanted = project.role(new, path) in (None, "tests", *project.settings.include)
        if path in also or (is_wanted and not moved):
            paths.append(path)

    texts = changed_files(Texts(old), Texts(new), paths)
    files = {}
    for path in paths:
        if path not in texts:
            files[path] = ChangedFile(path, (), ())
        elif texts[path].old_lines != texts[path].new_lines:
            files[path] = texts[path]
    return files


def _declaration_edits(
    old: Snapshot, new: Snapshot, files: Mapping[str, ChangedFile]
) -> list[DeclarationEdit]:
    edits = []
    for outlines in changed_outlines(old, new, files):
        edits += declaration_edits_in(outlines)
    return edits


def _changed_as_a_whole(new: Snapshot, files: list[ChangedFile]) -> list[str]:
    """Of files with no edited method or declaration: all but source whose code is the same, or only moved."""
    others, sources = [], []
    balance: Counter[str] = Counter()
    for file in files:
        if language := language_in(new, file.path):
            difference = Counter(WORD.findall(" ".join(code_tokens(language, file.new_lines))))
            difference.subtract(WORD.findall(" ".join(code_tokens(language, file.old_lines))))
            balance.update(difference)
            if any(difference.values()):
                sources.append(file.path)
        else:
            others.append(file.path)
    if not any(balance.values()):
        return others
    return sorted(others + sources)


def _why_no_target(old: Snapshot, new: Snapshot, removes: bool, edits_text: bool) -> str:
    if removes:
        return "no method was edited or added; `git ctx check` finds the callers of removed ones"
    if edits_text:
        return "no method was edited or added: only comments, formatting or the place of code changed"
    if old.changed_paths(new):
        return "no method was edited or added: the changed files only moved, or are generated or left out"
    return "no method was edited or added, nor anything else; name a target, as in Foo#bar"
