"""The targets that a change holds: its methods, its declarations, and the files that have neither."""

from collections import Counter
from collections.abc import Mapping

from ctxrepair.feedback import notice
from ctxrepair.impact.lists.target_file import code_tokens, edited_targets
from ctxrepair.impact.subjects import Subject, places_by_path
from ctxrepair.index.changes import Edit, edits_between, is_indexed, locate
from ctxrepair.index.declaration_edits import DeclarationEdit, declaration_edits_in, locate_declaration
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.index.index import Index
from ctxrepair.index.outlines import changed_outlines
from ctxrepair.index.project import Project
from ctxrepair.index.targets import Targets
from ctxrepair.index.texts import ChangedFile, Lines, Texts, changed_files
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.outline import Declaration, DeclarationKind

_FORMATTERS_CHOICE = frozenset("(),;")  # tokens that a formatter may add or drop


def changed_subject(project: Project, old: Snapshot, new: Snapshot) -> Subject:
    method_edits = edits_between(old, new)
    files = _edited_files(project, old, new, also={edit.path for edit in method_edits})
    declaration_edits = _declaration_edits(old, new, files)
    with_edits = {edit.path for edit in method_edits} | {edit.path for edit in declaration_edits}
    whole = _changed_as_a_whole(new, [files[path] for path in files if path not in with_edits])

    index = project.index(new, with_edits)
    targets = _locate(index, method_edits, declaration_edits)
    targets.files += [path for path in whole if path in new.blobs]
    by_path = places_by_path(targets)
    removed = _removed_names(method_edits, declaration_edits)
    if not by_path:
        notice(_why_no_target(old, new, bool(removed), bool(whole), bool(files)))

    # Where only comments changed, their files are still all that there is to go by.
    target_files = []
    for path in sorted(files.keys() & {*with_edits, *whole} or files):
        language = language_in(new, path) or language_in(old, path)
        target_files.append(
            edited_targets(language, files[path], by_path.get(path, ()), removed.get(path, ()))
        )
    return Subject(targets, Excerpts(index), target_files)


def _edited_files(project: Project, old: Snapshot, new: Snapshot, also: set[str]) -> dict[str, ChangedFile]:
    """A binary file has no lines, but it has a name and a history."""
    wanted_roles = (None, "tests", *project.settings.include)
    moved = _moved_files(old, new)
    paths = []
    for path in old.changed_paths(new):
        if path in also or (path not in moved and project.role(new, path) in wanted_roles):
            paths.append(path)

    texts = changed_files(Texts(old), Texts(new), paths)
    files = {}
    for path in paths:
        if path not in texts:
            files[path] = ChangedFile(path, (), ())
        elif texts[path].old_lines != texts[path].new_lines:
            files[path] = texts[path]
    return files


def _moved_files(old: Snapshot, new: Snapshot) -> set[str]:
    """The old and the new paths of the files that moved unchanged."""
    deleted = {path: old.blobs[path] for path in old.blobs.keys() - new.blobs.keys()}
    added = {path: new.blobs[path] for path in new.blobs.keys() - old.blobs.keys()}
    blobs = set(deleted.values()).intersection(added.values())
    return {path for path, blob in (deleted | added).items() if blob in blobs}


def _declaration_edits(
    old: Snapshot, new: Snapshot, files: Mapping[str, ChangedFile]
) -> list[DeclarationEdit]:
    """Without those that only moved to another file."""
    edits = []
    for outlines in changed_outlines(old, new, files):
        edits += declaration_edits_in(outlines)

    removed, added = {}, {}
    for edit in edits:
        if edit.old and not edit.new:
            removed[_as_written(edit.old, files[edit.path].old_lines)] = edit
        elif edit.new and not edit.old:
            added[_as_written(edit.new, files[edit.path].new_lines)] = edit
    moved = set()
    for written in removed.keys() & added.keys():
        moved |= {removed[written], added[written]}
    return [edit for edit in edits if edit not in moved]


def _as_written(declaration: Declaration, lines: Lines) -> tuple[str, ...]:
    """Of a type only the first line, as its members are compared on their own."""
    last = declaration.line if declaration.kind == DeclarationKind.TYPE else declaration.end_line
    return declaration.local_name, *map(str.strip, lines[declaration.line - 1 : last])


def _changed_as_a_whole(new: Snapshot, files: list[ChangedFile]) -> list[str]:
    """Of files with no edited method or declaration: all but source whose code is the same, or only moved."""
    others, sources = [], []
    balance: Counter[str] = Counter()
    for file in files:
        if language := language_in(new, file.path):
            difference = _token_counts(language, file.new_lines)
            difference.subtract(_token_counts(language, file.old_lines))
            balance.update(difference)
            if any(difference.values()):
                sources.append(file.path)
        else:
            others.append(file.path)
    if not any(balance.values()):
        return others
    return sorted(others + sources)


def _token_counts(language: Language, lines: Lines) -> Counter[str]:
    tokens = code_tokens(language, lines)
    return Counter(token.replace("'", '"') for token in tokens if token not in _FORMATTERS_CHOICE)


def _locate(index: Index, method_edits: list[Edit], declaration_edits: list[DeclarationEdit]) -> Targets:
    methods, declarations = set(), set()
    for edit in method_edits:
        if edit.new and is_indexed(index, edit.path):
            methods.add(locate(index, edit.path, edit.new))
    for each in declaration_edits:
        if each.new and (number := locate_declaration(index, each.path, each.new)) is not None:
            declarations.add(number)
    return Targets(index, sorted(methods), sorted(declarations))


def _removed_names(
    method_edits: list[Edit], declaration_edits: list[DeclarationEdit]
) -> dict[str, list[str]]:
    """By path."""
    names: dict[str, list[str]] = {}
    for edit in method_edits:
        if edit.old and not edit.new:
            names.setdefault(edit.path, []).append(edit.old.method.name)
    for each in declaration_edits:
        if each.old and not each.new:
            names.setdefault(each.path, []).append(each.old.name)
    return names


def _why_no_target(
    old: Snapshot, new: Snapshot, removes_code: bool, deletes_files: bool, edits_text: bool
) -> str:
    if removes_code:
        return "no method was edited or added; `git ctx check` finds the callers of removed ones"
    if deletes_files:
        return "the change only deletes files; `git ctx check` finds what still names them"
    if edits_text:
        return "no method was edited or added: only comments, formatting or the place of code changed"
    if old.changed_paths(new):
        return "no method was edited or added: the changed files only moved, or are generated or left out"
    return "no method was edited or added, nor anything else; name a target, as in Foo#bar"
