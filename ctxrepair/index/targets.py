"""From what a user typed to methods of an index."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ctxrepair.batches import batches
from ctxrepair.errors import CtxError
from ctxrepair.feedback import plural, printable
from ctxrepair.index.index import Index
from ctxrepair.index.near_misses import listing, outside_any_method, unknown_file, unknown_method
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.language import dotted, plain_type
from ctxrepair.syntax.languages import EXTENSIONS, language_of
from ctxrepair.text import decode, split_lines

FILES_PER_READ = 200

_WITH_LINE = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9})|:\d+)?:?", re.DOTALL)  # compilers add a column


@dataclass(frozen=True)
class Target:
    text: str
    path: str | None = None
    lines: tuple[int, int] | None = None
    member: str | None = None  # such as `Foo#bar(int)`


class _MemberName(NamedTuple):
    """`a.Foo#bar(int)` has the owners a and Foo, the name bar, and the parameters "int"."""

    owners: list[str]
    name: str
    parameters: str | None


def resolve(project: Project, snapshot: Snapshot, wanted: Sequence[str | Target]) -> tuple[Index, list[int]]:
    """An index that holds the targets, even those in files left out of results, and their numbers."""
    targets = [_read_target(project, snapshot, given) for given in wanted]
    paths = {target.path for target in targets if target.path}
    index = project.index(snapshot, paths)
    if unknown := [target for target in targets if not target.path and not _matches(index, target)]:
        # They may be tests, say, which the index has not read.
        wider = project.index(snapshot, paths | _left_out_files_naming(project, snapshot, unknown))
        for target in unknown:
            paths.update(map(wider.path_of, _methods_of(wider, target)))
        index = project.index(snapshot, paths)
    methods = []
    for target in targets:
        methods += _methods_of(index, target)
    return index, list(dict.fromkeys(methods))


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
            raise CtxError(f"{given} is not in a supported language; those are {', '.join(EXTENSIONS)}")
        raise CtxError(
            f"{given} is ignored by Git, in a submodule, or not in this revision; name another file"
        )
    return None


def _methods_of(index: Index, target: Target) -> list[int]:
    if target.path:
        _require_indexed(index, target.path)
        if target.lines:
            return _methods_on_lines(index, target.path, *target.lines)
        if target.member is None:
            if not index.methods_in(target.path):
                raise CtxError(f"{target.text} has no methods or functions; name a file that has")
            return list(index.methods_in(target.path))
    methods = _matches(index, target)
    if not methods:
        raise _unknown(index, target)
    if not target.path and len(set(index.scope[methods].tolist())) > 1:
        choices = listing(index, methods)
        raise CtxError(f"'{target.text}' fits several places; use one of these:", details=choices)
    return methods


def _require_indexed(index: Index, path: str) -> None:
    number = index.file_numbers.get(path)
    problem = "is not fetched" if number is None else index.entries[number].problem
    if problem:
        raise CtxError(f"{path} {problem}; name a source file that can be read")


def _methods_on_lines(index: Index, path: str, first: int, last: int) -> list[int]:
    length = len(split_lines(decode(index.snapshot.read(path)).text))
    if not 1 <= first <= last <= length:
        raise CtxError(f"{path} has {plural(length, 'line')}; give a line from 1 to {length}")
    methods = set()
    for line in range(first, last + 1):
        if (method := index.method_at(path, line)) is not None:
            methods.add(method)
    if not methods:
        raise outside_any_method(index, path, first)
    return sorted(methods)


def _split(member: str) -> _MemberName:
    head, bracket, parameters = member.partition("(")
    *owners, name = re.split(r"#|::|\.", head.strip())
    return _MemberName(list(filter(None, owners)), name, parameters.rpartition(")")[0] if bracket else None)


def _matches(index: Index, target: Target) -> list[int]:
    """The methods with the target's name and parameters whose owner is, or else ends in, the one given."""
    wanted = _split(target.member or "")
    candidates = index.named(wanted.name)
    if wanted.owners[-1:] == [wanted.name] and not candidates:  # a constructor with a name of its own
        candidates = index.methods.constructor.nonzero()[0].tolist()
    owner = dotted(*wanted.owners)
    exact, partial = [], []
    for method in candidates:
        if target.path and method not in index.methods_in(target.path):
            continue
        if not _takes(index.label(method).signature, wanted.parameters):
            continue
        names = _owner_names(index, method, within_file=bool(target.path))
        if owner and names[0] == owner:
            exact.append(method)
        elif not owner or any(f".{name}".endswith(f".{owner}") for name in names):
            partial.append(method)
    return exact or partial


def _owner_names(index: Index, method: int, within_file: bool) -> list[str]:
    """The dotted names that a method's class or module goes by, the most exact first."""
    entry = index.entries[index.file[method]]
    modules = [entry.module]
    if within_file:
        modules.insert(0, "")
    if language := language_of(entry.path):
        modules += language.modules(entry.path, entry.module)
    scope = index.label(method).scope
    return [dotted(module, scope) for module in modules]


def _takes(signature: str, parameters: str | None) -> bool:
    """Parameters may be given as they are declared, with names, packages and type arguments."""
    if parameters is None or not signature or f"({parameters})" == signature:
        return True
    declared = signature[1:-1].replace("...", "[]").split(", ")
    given = plain_type(re.sub(r"\bfinal\b", "", parameters)).replace("...", "[]").split(",")
    return len(declared) == len(given) and all(map(_is_of_type, given, declared))


def _is_of_type(parameter: str, type_name: str) -> bool:
    """Whether it is that type, with or without a name after it."""
    return bool(re.fullmatch(rf"{re.escape(type_name)}((?:(?<=\W)| )\w+)?", parameter))


def _left_out_files_naming(project: Project, snapshot: Snapshot, targets: list[Target]) -> set[str]:
    """Searching the text spares parsing every test for a typo."""
    spellings = set()
    for target in targets:
        if name := _split(target.member or "").name:
            spellings |= {name.encode("utf-8", "replace"), name.encode("utf-16-le", "replace")}
    left_out = [path for path in snapshot.blobs if not project.shows(path)]
    naming = set()
    for batch in batches(left_out, FILES_PER_READ):
        for path, content in snapshot.read_many(batch).items():
            if content and any(spelling in content for spelling in spellings):
                naming.add(path)
    return naming


def _unknown(index: Index, target: Target) -> CtxError:
    file = re.sub(r"(:[\d:-]*|#.*)$", "", target.text)
    if not target.path and ("/" in file or language_of(file)):
        return unknown_file(index.snapshot, file)
    wanted = _split(target.member or "")
    searched = index.methods_in(target.path) if target.path else range(len(index))
    return unknown_method(index, searched, target.text, wanted.owners, wanted.name)
