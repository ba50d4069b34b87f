"""Names that a file uses after the change, and neither imports nor declares."""

import posixpath
import re
from collections.abc import Iterator

from ctxrepair.check.breakages.includes import Headers
from ctxrepair.check.breakages.unbound_names import binds, is_compiled_alone
from ctxrepair.check.breakages.warnings import warning
from ctxrepair.check.change import Change
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.index import Index
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.places import Place, lines_of
from ctxrepair.index.uses.search import files_naming
from ctxrepair.syntax.editing import LineEdit
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.language import EVERYTHING, Import
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.occurrences import Occurrence, Role, find_occurrences
from ctxrepair.syntax.outline import Outline

MOST_WITNESSES = 6  # other files that are read to see how the project gets at a name

_DYNAMIC_NAMES = re.compile(rb"globals\(\)|locals\(\)|\bexec(file)?\(|/\* *globals?\b|<reference ")
_IS_MODULE = re.compile(rb"^(import|export)\b|\brequire\(", re.MULTILINE)


def missing_imports(change: Change, file: ChangedOutlines, uses: list[Occurrence]) -> Iterator[Result]:
    language = language_in(change.new, file.path)
    code = file.new.parsed.code
    if not language or language.embedded or _DYNAMIC_NAMES.search(code) or _was_moved(change, file.path):
        return
    if language.family == "ecmascript" and not _IS_MODULE.search(code) and not file.old.imported:
        return  # a plain script shares its names with the others of its page
    for use in uses:
        case = _Name(change, file, use)
        if case.is_missing():
            yield case.warning()


class _Name:
    """One unbound name. Much may be in view unsaid, so the project must show that this one is not."""

    def __init__(self, change: Change, file: ChangedOutlines, use: Occurrence) -> None:
        self._change = change
        self._file = file
        self._use = use
        self._language = file.new.parsed.language
        self._index = change.old_index
        self._homes = _top_level(self._index, use.name, self._language.family)
        self._example: tuple[str, Outline, Import] | None = None  # of another file's import of it

    def is_missing(self) -> bool:
        if self._language.family == "c":
            return self._lacks_header()
        needs_home = self._language.name in ("csharp", "kotlin")  # whose libraries are in view by default
        if (needs_home and not self._homes) or self._is_in_own_package() or self._may_be_member():
            return False
        outline = definitions(self._file.new.parsed, None, self._file.path)
        if self._use.name in outline.imports or self._wildcard_may_bring_it(outline):
            return False
        if not self._others_import_it():
            return False
        if self._example:
            return not self._is_implied(self._example[2])
        return bool(self._homes) or self._use.name in self._file.old.imports

    def _is_in_own_package(self) -> bool:
        """Where a package's files see each other's names, in a folder or under one name."""
        if self._language.reexports:
            return False
        own_ending = _package_path(self._file.path)
        for path in self._files_naming():
            is_beside = path != self._file.path and _package_path(path) == own_ending
            if is_beside and (path not in self._index.file_numbers or path in self._change.files):
                parsed = self._change.parsed(path)
                if not parsed or binds(parsed, self._use.name, by_import=False):
                    return True
        return any(_package_path(home.path) == own_ending for home in self._homes)

    def _may_be_member(self) -> bool:
        """It may be inherited, or belong to the receiver of a lambda."""
        if not self._language.implicit_self:
            return False
        name = self._use.name
        methods = [
            method for method in self._index.named(name) if not self._index.methods.constructor[method]
        ]
        return len(methods) + len(self._index.declarations_named(name)) > len(self._homes)

    def _wildcard_may_bring_it(self, outline: Outline) -> bool:
        wildcards = [item.module for item in outline.imported if item.local == EVERYTHING and item.binds]
        if self._language.name == "rust":  # the tests' `use super::*` brings only the file's own names
            return bool(
                re.search(rb"^(pub\S* )?use .*\*|use (?!super::\*).*\*", outline.parsed.code, re.MULTILINE)
            )
        if self._language.reexports or not self._homes:
            return bool(wildcards)

        own_package = re.search(rb"^\s*(?:package|namespace) ([\w.]+)", outline.parsed.code, re.MULTILINE)
        in_view = {*wildcards, own_package[1].decode() if own_package else "", ""}
        modules = {self._index.entries[self._index.file_numbers[home.path]].module for home in self._homes}
        if self._language.name == "csharp":
            is_global = any(is_used_globally(self._change, module) for module in modules)
            return bool(in_view & modules) or is_global or any(map(self._has_unclear_namespace, self._homes))
        known = {entry.module for entry in self._index.entries}
        return bool(in_view & modules) or not known.issuperset(wildcards)

    def _has_unclear_namespace(self, home: Place) -> bool:
        """The index takes a C# file's first namespace for all of it, even for what comes after its end."""
        lines = self._change.old_texts.lines(home.path) or ()
        headings = [line for line in lines if line.lstrip().startswith("namespace ")]
        is_block = bool(headings) and not headings[0].rstrip().endswith(";")
        return len(headings) > 1 or (is_block and not _indent(lines[home.line - 1]))

    def _others_import_it(self) -> bool:
        """False if another file uses it with no import, which shows that none is needed."""
        name = self._use.name
        homes = {_package_path(home.path) for home in self._homes}
        for path in self._witnesses():
            if not (parsed := self._change.parsed(path)):
                continue
            outline = definitions(parsed, None, path)
            for item in outline.imported:
                if item.local == name and item.binds and not self._example:
                    self._example = path, outline, item
            sees_home = outline.wildcards or (not self._language.reexports and _package_path(path) in homes)
            is_used = any(found.role is Role.BARE for found in find_occurrences(parsed, [name]))
            if is_used and not sees_home and name not in outline.imports and not binds(parsed, name):
                return False
        return True

    def _is_implied(self, item: Import) -> bool:
        """Another file may import what this one has anyway: a class of its package, or an inherited one."""
        if self._language.family != "jvm":
            return False
        is_member = item.module.rpartition(".")[2][:1].isupper()
        return (
            is_member
            or item.module == "java.lang"
            or f"package {item.module};".encode() in self._file.new.parsed.code
        )

    def _lacks_header(self) -> bool:
        homes = [home for home in self._homes if home.path != self._file.path]
        if not homes or len(homes) < len(self._homes):
            return False
        namespaces = {
            home.short.partition("(")[0].rpartition(".")[0] for home in homes if "#" not in home.symbol
        }
        if not all(namespace.encode() in self._file.new.parsed.code for namespace in namespaces):
            return False  # it is a namesake, in a namespace that this file has nothing to do with
        naming = set(read_mentions(self._change.project, self._change.new).files_with(self._use.name))
        headers = Headers(self._change.new_texts)
        programs = [path for path in self._witnesses() if is_compiled_alone(path)]
        others = [path for path in programs if path not in {home.path for home in homes}]
        has_it = [bool(naming & headers.reached_from(path)) for path in (self._file.path, *others)]
        return not has_it[0] and all(has_it[1:])

    def _files_naming(self) -> list[str]:
        change = self._change
        mentions = read_mentions(change.project, change.new)
        return files_naming(change.project, change.new, mentions, self._use.name, self._language.family)

    def _witnesses(self) -> list[str]:
        """The nearest files first."""
        path = self._file.path
        others = [other for other in self._files_naming() if other != path]
        others.sort(key=lambda other: -len(posixpath.commonpath([other, path])))
        return others[:MOST_WITNESSES]

    def warning(self) -> Result:
        path, line = self._file.path, self._file.new.parsed.line_at(self._use.offset)
        place = lines_of(path, line, line)
        target = self._homes[0] if self._homes else place
        kind, names = ReasonKind.NOT_IMPORTED, (self._use.name,)
        return warning(place, line, target, kind, certain=True, names=names, edits=self._copied_import())

    def _copied_import(self) -> list[LineEdit]:
        """The other file's line, where it takes only this name and means the same from here."""
        if not self._example:
            return []
        path, outline, item = self._example
        line = outline.parsed.line_at(item.span[0])
        text = (self._change.new_texts.lines(path) or ())[line - 1]
        is_alone = sum(other.span == item.span for other in outline.imported) == 1
        is_relative = re.search(r"from \.|['\"]\.|\b(self|super)::", text)
        is_beside = posixpath.dirname(path) == posixpath.dirname(self._file.path)
        if not is_alone or outline.parsed.line_at(item.span[1]) != line or (is_relative and not is_beside):
            return []

        own = definitions(self._file.new.parsed, None, self._file.path)
        lines = self._change.files[self._file.path].new_lines
        for other in reversed(own.imported):
            first, last = map(own.parsed.line_at, other.span)
            has_same_indent = _indent(lines[first - 1]) == _indent(text)
            if other.binds and not other.implied and has_same_indent and other.span[1] < self._use.offset:
                return [LineEdit(self._file.path, last + 1, last, (text,))]
        return []


def is_used_globally(change: Change, namespace: str) -> bool:
    """By C#'s `global using`, or by a project file."""
    mentions = read_mentions(change.project, change.new)
    paths = mentions.files_with_all(["global", "using", namespace]) + mentions.files_with_all(
        ["Using", namespace]
    )
    everywhere = re.compile(rf'(global using |<Using Include="){re.escape(namespace)}[;"]')
    return any(everywhere.search(change.new_texts.text(path)) for path in paths)


def _was_moved(change: Change, path: str) -> bool:
    """All its lines look new, though nothing in it need be."""
    if path in change.old.blobs:
        return False
    removed = [other for other in change.paths if other not in change.new.blobs]
    return posixpath.basename(path) in map(posixpath.basename, removed)


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _package_path(path: str) -> str:
    """The same for `src/main/java/a/B.java` and `src/test/kotlin/a/C.kt`."""
    return re.sub(r"^(.*/)?(java|kotlin)(/|$)", "", posixpath.dirname(path))


def _top_level(index: Index, name: str, family: str) -> list[Place]:
    """The project's functions, types and constants of that name that are in no class."""
    places = []
    for method in index.named(name):
        if not index.scopes.is_class[index.scope[method]] and not index.label(method).scope:
            places.append(index.method(method))
    for number in index.declarations_named(name):
        if not index.scopes.is_class[index.declaration_scope[number]]:
            places.append(index.declaration(number))

    homes = []
    for place in places:
        language = language_in(index.snapshot, place.path)
        if language and language.family == family and not place.path.endswith(".d.ts"):
            homes.append(place)
    return homes
