"""From what a user typed to the methods, declarations and files that it means."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ctxrepair.errors import CtxError
from ctxrepair.feedback import plural, printable
from ctxrepair.index.index import Index
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.names import MemberName, methods_called, split_name, things_called
from ctxrepair.index.near_misses import listing, outside_any_method, unknown_file, unknown_name
from ctxrepair.index.places import Place, whole_file
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.languages import EXTENSIONS, language_in, language_of
from ctxrepair.syntax.outline import DeclarationKind
from ctxrepair.text import decode, split_lines

if TYPE_CHECKING:
    from ctxrepair.index.uses.probe import Thing

T = TypeVar("T")

_WITH_LINE = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9})|:\d+)?:?", re.DOTALL)  # compilers add a column


@dataclass(frozen=True)
class Target:
    text: str
    path: str | None = None
    lines: tuple[int, int] | None = None
    member: str | None = None  # such as `Foo#bar(int)`


@dataclass
class Targets:
    """Methods and declarations go by their numbers in the index."""

    index: Index
    methods: list[int] = field(default_factory=list)
    declarations: list[int] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # that were named as a whole and have no methods

    def places(self) -> list[Place]:
        index = self.index
        return [
            *map(index.method, self.methods),
            *map(index.declaration, self.declarations),
            *map(whole_file, self.files),
        ]


def resolve(project: Project, snapshot: Snapshot, wanted: Sequence[str | Target]) -> tuple[Index, list[int]]:
    """For targets that must be methods: an index that holds them, and their numbers."""
    found = _resolve(project, snapshot, wanted, _add_methods)
    return found.index, found.methods


def resolve_targets(project: Project, snapshot: Snapshot, wanted: Sequence[str | Target]) -> Targets:
    """The index holds the targets even if their files are left out of results."""
    return _resolve(project, snapshot, wanted, partial(_add_anything, project))


def _resolve(
    project: Project,
    snapshot: Snapshot,
    wanted: Sequence[str | Target],
    add: Callable[[Targets, Target], None],
) -> Targets:
    targets = [_read_target(project, snapshot, given) for given in wanted]
    paths = {target.path for target in targets if target.path}
    index = project.index(snapshot, paths)
    targets = [_preferring_names(index, target) for target in targets]
    if unknown := [target for target in targets if not target.path and not _is_known(index, target)]:
        # They may be tests, say, which the index has not read.
        wider = Targets(project.index(snapshot, paths | _files_naming(project, snapshot, unknown)))
        for target in unknown:
            add(wider, target)
        index = project.index(snapshot, paths | {place.path for place in wider.places()})

    found = Targets(index)
    for target in targets:
        add(found, target)
    return Targets(index, _distinct(found.methods), _distinct(found.declarations), _distinct(found.files))


def _preferring_names(index: Index, target: Target) -> Target:
    """`build` is the function of that name, even beside a script called so. The script is `./build`."""
    as_name = Target(target.text, member=target.text)
    is_other_file = target.path and not language_in(index.snapshot, target.path)
    return as_name if is_other_file and target.text.isidentifier() and _is_known(index, as_name) else target


def _distinct(items: list[T]) -> list[T]:
    return list(dict.fromkeys(items))


def _is_known(index: Index, target: Target) -> bool:
    return any(things_called(index, split_name(target.member or "")))


def _read_target(project: Project, snapshot: Snapshot, text: str | Target) -> Target:
    if isinstance(text, Target):
        return text
    if path := _source_path(project, snapshot, text):
        return Target(text, path)
    if (place := _WITH_LINE.fullmatch(text)) and (path := _source_path(project, snapshot, place[1])):
        return Target(text, path, lines=(int(place[2]), int(place[3] or place[2])))
    before, _, member = text.rpartition("#")
    if path := _source_path(project, snapshot, before):
        return Target(text, path, member=member)
    return Target(text, member=text.strip())


def _source_path(project: Project, snapshot: Snapshot, given: str) -> str | None:
    """None if `given` could be a method's name instead."""
    if not given:
        return None
    repo = project.repo
    try:
        path = repo.relative_path(given)
    except CtxError:
        if given in snapshot.blobs:
            return given
        raise
    for known in (path, given):  # symbols are printed with paths from the root
        if known in snapshot.blobs:
            return known
    if "\\" in given:  # control codes in a path are printed as escapes, and may be pasted back so
        spelled = {printable(known): known for known in snapshot.blobs}
        if found := spelled.get(path) or spelled.get(given):
            return found
    if repo.root and "." in given and (repo.root / path).is_file():
        if not language_of(path):
            raise CtxError(
                f"{given} is not tracked, or not in this revision; `git add` it, or name another file"
            )
        raise CtxError(
            f"{given} is ignored by Git, in a submodule, or not in this revision; name another file"
        )
    return None


def _add_methods(found: Targets, target: Target) -> None:
    index = found.index
    if target.path:
        _require_indexed(index, target.path)
    if target.member is not None:
        methods = methods_called(index, split_name(target.member, target.path)).best
        _add_named(found, target, methods, [])
    elif target.path and target.lines:
        lines = _existing_lines(index.snapshot, target.path, *target.lines)
        methods = _innermost_on(lines, partial(index.method_at, target.path))
        if not methods:
            raise outside_any_method(index, target.path, lines.start)
        found.methods += methods
    elif target.path and index.methods_in(target.path):
        found.methods += index.methods_in(target.path)
    else:
        raise CtxError(f"{target.text} has no methods or functions; name a file that has")


def _add_anything(project: Project, found: Targets, target: Target) -> None:
    index = found.index
    if target.path and (target.member is not None or language_in(index.snapshot, target.path)):
        _require_indexed(index, target.path)
    if target.member is not None:
        _add_named(found, target, *_things_for_name(index, split_name(target.member, target.path)))
    elif target.path and target.lines:
        _add_lines(project, found, target.path, _existing_lines(index.snapshot, target.path, *target.lines))
    elif target.path and index.methods_in(target.path):
        found.methods += index.methods_in(target.path)
    elif target.path:
        found.declarations += index.declarations_in(target.path)
        found.files.append(target.path)


def _add_named(found: Targets, target: Target, methods: list[int], declarations: list[int]) -> None:
    index = found.index
    if not methods and not declarations:
        raise _unknown(index, target)
    scopes = {*index.scope[methods].tolist(), *index.declaration_scope[declarations].tolist()}
    if not target.path and len(scopes) > 1:
        choices = listing(Targets(index, methods, declarations).places())
        raise CtxError(f"'{target.text}' fits several places; use one of these:", details=choices)
    found.methods += methods
    found.declarations += declarations


def _add_lines(project: Project, found: Targets, path: str, lines: range) -> None:
    """A type counts only where the lines hold none of its members.

    An import stands for what it imports, and any other line for its file.
    """
    index = found.index
    methods = _innermost_on(lines, partial(index.method_at, path))
    outside_methods = [line for line in lines if index.method_at(path, line) is None]
    declarations = _innermost_on(outside_methods, partial(index.declaration_at, path))
    members = [number for number in declarations if index.declarations.kind[number] != DeclarationKind.TYPE]
    found.methods += methods
    found.declarations += members if methods or members else declarations
    if methods or declarations:
        return
    from ctxrepair.index.uses.imported import things_imported_on

    is_source = path in index.file_numbers
    methods, declarations = _by_kind(things_imported_on(project, index, path, lines) if is_source else [])
    found.methods += methods
    found.declarations += declarations
    if not methods and not declarations:
        found.files.append(path)


def _things_for_name(index: Index, wanted: MemberName) -> tuple[list[int], list[int]]:
    methods, declarations = things_called(index, wanted)
    if methods or declarations:
        return methods, declarations
    from ctxrepair.index.uses.imported import things_passed_on_as

    return _by_kind(things_passed_on_as(index, wanted.name))


def _by_kind(things: "list[Thing]") -> tuple[list[int], list[int]]:
    methods = [thing.number for thing in things if thing.is_method]
    return methods, [thing.number for thing in things if not thing.is_method]


def _require_indexed(index: Index, path: str) -> None:
    if not language_in(index.snapshot, path):
        raise CtxError(f"{path} is not in a supported language; those are {', '.join(EXTENSIONS)}")
    number = index.file_numbers.get(path)
    problem = "is not fetched" if number is None else index.entries[number].problem
    if problem:
        raise CtxError(f"{path} {problem}; name a source file that can be read")


def _existing_lines(snapshot: Snapshot, path: str, first: int, last: int) -> range:
    length = len(split_lines(decode(snapshot.read(path)).text))
    if not 1 <= first <= last <= length:
        raise CtxError(f"{path} has {plural(length, 'line')}; give a line from 1 to {length}")
    return range(first, last + 1)


def _innermost_on(lines: Iterable[int], innermost_at: Callable[[int], int | None]) -> list[int]:
    return sorted({number for number in map(innermost_at, lines) if number is not None})


def _files_naming(project: Project, snapshot: Snapshot, targets: list[Target]) -> set[str]:
    """Looking up the words spares parsing every test for a typo."""
    mentions = read_mentions(project, snapshot)
    paths = set()
    for target in targets:
        paths.update(mentions.files_with(split_name(target.member or "").name))
    return paths


def _unknown(index: Index, target: Target) -> CtxError:
    file = re.sub(r"(:[\d:-]*|#.*)$", "", target.text)
    if not target.path and ("/" in file or language_of(file)):
        return unknown_file(index.snapshot, file)
    return unknown_name(index, target.text, split_name(target.member or "", target.path))
