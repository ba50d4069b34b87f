"""From what a user typed to methods of an index."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches

from ctxrepair.errors import CtxError
from ctxrepair.feedback import plural, printable, shell_word
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.language import dotted, plain_type
from ctxrepair.syntax.languages import EXTENSIONS, language_of
from ctxrepair.text import decode

MOST_CHOICES = 20
MOST_GUESSES = 5
FILES_PER_READ = 200

_WITH_LINE = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9})|:\d+)?:?", re.DOTALL)  # compilers add a column
# Choices are for pasting, so a symbol with anything more in it is listed in quotes.
_PLAIN_SYMBOL = re.compile(r"\w[\w./#-]*(\([\w., \[\]]*\))?")


@dataclass(frozen=True)
class Target:
    text: str
    path: str | None = None
    lines: tuple[int, int] | None = None
    member: str | None = None  # such as `Foo#bar(int)`


def resolve(project: Project, snapshot: Snapshot, wanted: Sequence[str | Target]) -> tuple[Index, list[int]]:
    """An index that holds the targets, even those in files left out of results, and their numbers."""
    targets = [_read_target(project, snapshot, each) if isinstance(each, str) else each for each in wanted]
    paths = {target.path for target in targets if target.path}
    index = project.index(snapshot, paths)
    if unknown := [target for target in targets if not target.path and not _matches(index, target)]:
        wider = project.index(snapshot, paths | _left_out_files_naming(project, snapshot, unknown))
        paths |= {wider.path_of(method) for target in unknown for method in _methods_of(wider, target)}
        index = project.index(snapshot, paths)
    return index, list(dict.fromkeys(method for target in targets for method in _methods_of(index, target)))


def _read_target(project: Project, snapshot: Snapshot, text: str) -> Target:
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
    if target.path and (problem := _problem_with(index, target.path)):
        raise CtxError(f"{target.path} {problem}; name a source file that can be read")
    if target.path and target.lines:
        return _methods_on_lines(index, target.path, *target.lines)
    if target.path and target.member is None:
        if not index.methods_in(target.path):
            raise CtxError(f"{target.text} has no methods or functions; name a file that has")
        return list(index.methods_in(target.path))
    found = _matches(index, target)
    if not found:
        raise _unknown(index, target)
    if not target.path and len({index.scope[method] for method in found}) > 1:
        choices = _listing(index, found)
        raise CtxError(f"'{target.text}' fits several places; use one of these:", details=choices)
    return found


def _problem_with(index: Index, path: str) -> str:
    return index.entries[index.file_numbers[path]].problem if path in index.file_numbers else "is not fetched"


def _methods_on_lines(index: Index, path: str, first: int, last: int) -> list[int]:
    text = decode(index.snapshot.read(path)).text
    length = text.count("\n") + (not text.endswith("\n") and bool(text))
    if not 1 <= first <= last <= length:
        raise CtxError(f"{path} has {plural(length, 'line')}; give a line from 1 to {length}")
    found = {method for line in range(first, last + 1) if (method := index.method_at(path, line)) is not None}
    if not found:
        nearest = sorted(index.methods_in(path), key=lambda method: abs(index.methods.line[method] - first))
        advice = "the nearest are:" if nearest else "name a file that has some"
        choices = _listing(index, nearest[:3])
        raise CtxError(f"{path}:{first} is not inside any method; {advice}", details=choices)
    return sorted(found)


def _split(member: str) -> tuple[list[str], str, str | None]:
    """`a.Foo#bar(int)` gives [a, Foo], bar and int."""
    head, bracket, parameters = member.partition("(")
    *owners, name = re.split(r"#|::|\.", head.strip())
    return [owner for owner in owners if owner], name, parameters.rpartition(")")[0] if bracket else None


def _matches(index: Index, target: Target) -> list[int]:
    owners, name, parameters = _split(target.member or "")
    found = index.named(name)
    if owners[-1:] == [name] and not found:  # a constructor, where it has a name of its own
        found = index.methods.constructor.nonzero()[0].tolist()
    if target.path:
        found = [method for method in found if method in index.methods_in(target.path)]
    found = [method for method in found if _takes(index.label(method).signature, parameters)]

    wanted = dotted(*owners)
    names = {method: _owner_names(index, method, bool(target.path)) for method in found}
    exact = [method for method in found if wanted and names[method][0] == wanted]
    return exact or [m for m in found if not wanted or any(f".{n}".endswith(f".{wanted}") for n in names[m])]


def _owner_names(index: Index, method: int, within_file: bool) -> list[str]:
    entry, scope = index.entries[index.file[method]], index.label(method).scope
    language = language_of(entry.path)
    modules = [entry.module, *(language.modules(entry.path, entry.module) if language else ())]
    return [dotted(module, scope) for module in ([""] if within_file else []) + modules]


def _takes(signature: str, parameters: str | None) -> bool:
    """Parameters may be given as they are declared, with names, packages and type arguments."""
    if parameters is None or not signature or f"({parameters})" == signature:
        return True
    declared = signature[1:-1].replace("...", "[]").split(", ")
    given = plain_type(re.sub(r"\bfinal\b", "", parameters)).replace("...", "[]").split(",")
    return len(declared) == len(given) and all(
        re.fullmatch(rf"{re.escape(type_name)}((?:(?<=\W)| )\w+)?", written)
        for type_name, written in zip(declared, given, strict=True)
    )


def _left_out_files_naming(project: Project, snapshot: Snapshot, targets: list[Target]) -> set[str]:
    """Searching the text spares parsing every test for a typo."""
    names = {_split(target.member or "")[1] for target in targets}
    spellings = [name.encode(code, "replace") for name in names if name for code in ("utf-8", "utf-16-le")]
    paths, found = [path for path in snapshot.blobs if not project.shows(path)], set()
    for start in range(0, len(paths), FILES_PER_READ):
        contents = snapshot.read_many(paths[start : start + FILES_PER_READ])
        found |= {path for path, text in contents.items() if text and any(each in text for each in spellings)}
    return found


def _unknown(index: Index, target: Target) -> CtxError:
    file = re.sub(r"(:[\d:-]*|#.*)$", "", target.text)
    if not target.path and ("/" in file or language_of(file)):
        name = file.rpartition("/")[2]
        same = [path for path in index.snapshot.blobs if path.rpartition("/")[2] == name]
        guesses = same[:MOST_GUESSES] or get_close_matches(file, index.snapshot.blobs, MOST_GUESSES, 0.8)
        choices = [shell_word(index.snapshot.repo.shown_path(path)) for path in guesses]
        advice = "did you mean:" if guesses else "give a file's path from the current directory"
        return CtxError(f"there is no source file {file}; {advice}", details=choices)

    owners, name, _ = _split(target.member or "")
    pool = index.methods_in(target.path) if target.path else range(len(index))
    labels = {method: index.label(method) for method in pool}
    close = get_close_matches(name, {label.name for label in labels.values()}, MOST_GUESSES)
    owner = owners[-1] if owners else name
    classes = get_close_matches(owner, {label.scope for label in labels.values()}, 1, 0.8)

    def likeness(method: int) -> float:
        label = labels[method]
        return SequenceMatcher(
            None, f"{owner}#{name}", f"{label.scope if owners else owner}#{label.name}"
        ).ratio()

    near = [each for each, label in labels.items() if label.name in close or label.scope in classes]
    near = sorted(near, key=likeness, reverse=True)[:MOST_GUESSES]
    advice = "the nearest are:" if near else "give Class#method, PATH:LINE or PATH"
    return CtxError(f"there is no method '{target.text}'; {advice}", details=_listing(index, near))


def _listing(index: Index, methods: list[int]) -> list[str]:
    symbols = list(dict.fromkeys(index.method(method).symbol for method in methods))
    more = [f"and {len(symbols) - MOST_CHOICES} more"] if len(symbols) > MOST_CHOICES else []
    choices = symbols[:MOST_CHOICES]
    return [each if _PLAIN_SYMBOL.fullmatch(each) else shell_word(each) for each in choices] + more
