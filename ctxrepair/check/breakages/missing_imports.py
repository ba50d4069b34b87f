"""Names that a file uses after the change, and neither imports nor declares."""

import posixpath
import re
from collections.abc import Iterator

from ctxrepair.check.breakages.import_lines import (
    LINES_OF_A_SCREEN,
    Example,
    can_be_copied,
    end_of_imports,
    insertion_of,
)
from ctxrepair.check.breakages.project_name import ProjectName, lacks_header, package_of, top_level
from ctxrepair.check.breakages.unbound_names import binds, has_unseen_receiver
from ctxrepair.check.breakages.warnings import warning
from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.reading.lines import indentation
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.places import Place, lines_of
from ctxrepair.syntax.editing import LineEdit
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.language import EVERYTHING, Import
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.occurrences import Occurrence, Role, find_occurrences
from ctxrepair.syntax.outline import Outline

_DYNAMIC_NAMES = re.compile(rb"globals\(\)|locals\(\)|\bexec(file)?\(|/\* *globals?\b|<reference ")
# Those of Python 2, of Windows and of `gettext`, and those that tools put there.
_IN_VIEW_OF_SOME_PYTHON = re.compile(
    "_|WindowsError|StandardError|apply|basestring|buffer|cmp|display|execfile|file|get_ipython|intern|long"
    "|ngettext|profile|raw_input|reduce|reload|reveal_type|unichr|unicode|xrange"
)
_RUNNER_WITH_GLOBALS = re.compile(r"^:(vitest|@jest|mocha|jasmine|qunit|bun)\b")
_IS_MODULE = re.compile(rb"^(import|export)\b|\brequire\(", re.MULTILINE)


def missing_imports(change: Change, file: ChangedOutlines, uses: list[Occurrence]) -> Iterator[Result]:
    language = language_in(change.new, file.path)
    code = file.new.parsed.code
    if not language or language.embedded or _DYNAMIC_NAMES.search(code) or _was_moved(change, file.path):
        return
    if language.family == "ecmascript" and not _IS_MODULE.search(code) and not file.old.imported:
        return  # a plain script shares its names with the others of its page
    for use in uses:
        if found := _Name(change, file, use).judge():
            yield found


class _Name:
    """One unbound name. Much may be in view unsaid, so the project must show that this one is not."""

    def __init__(self, change: Change, file: ChangedOutlines, use: Occurrence) -> None:
        self._change = change
        self._file = file
        self._use = use
        self._language = file.new.parsed.language
        self._name = ProjectName(change, file, use.name)
        self._example: Example | None = None

    def judge(self) -> Result | None:
        if self._language.family == "c":
            is_missing = lacks_header(self._name) and not self._name.is_polyfill
            return self.warning(certain=True) if is_missing else None
        if self._may_be_in_view() or self._name.is_polyfill:
            return None
        if self._example:
            return None if self._is_implied(self._example.item) else self.warning(certain=True)
        if self._name.homes or self._use.name in self._file.old.imports or self._names_go_package():
            return self.warning(certain=True)
        return self.warning(certain=False) if self._needs_import_anyway() else None

    def _may_be_in_view(self) -> bool:
        needs_home = self._language.name in ("csharp", "kotlin")  # whose libraries are in view by default
        if self._is_in_own_package() or (needs_home and not self._name.homes) or self._may_be_member():
            return True
        outline = definitions(self._file.new.parsed, None, self._file.path)
        if self._use.name in outline.imports or self._wildcard_may_bring_it(outline):
            return True
        return not self._others_import_it()

    def _needs_import_anyway(self) -> bool:
        """Python and Go bring nothing into view unsaid, but Go's package may differ from its path's end."""
        if self._language.name == "go":
            imported = definitions(self._file.new.parsed, None, self._file.path).imported
            return not any(self._use.name in item.module.lower() for item in imported)
        return self._language.name == "python" and not _IN_VIEW_OF_SOME_PYTHON.fullmatch(self._use.name)

    def _names_go_package(self) -> bool:
        """Such as `cart.Price`, where the project has a folder `cart` that defines `Price`."""
        member = re.match(rb"\w+\.(\w+)", self._file.new.parsed.code[self._use.offset :])
        if self._language.name != "go" or not member:
            return False
        homes = top_level(self._name.index, member[1].decode(), "go")
        return any(posixpath.basename(posixpath.dirname(home.path)) == self._use.name for home in homes)

    def _is_in_own_package(self) -> bool:
        """Where a package's files see each other's names, in a folder or under one name."""
        if self._language.reexports or self._is_in_other_namespace():
            return False
        own_ending = _package_path(self._file.path)
        for path in self._name.files_naming():
            is_beside = path != self._file.path and _package_path(path) == own_ending
            if is_beside and (path not in self._change.old_index.file_numbers or path in self._change.files):
                parsed = self._change.parsed(path)
                if not parsed or binds(parsed, self._use.name, by_import=False):
                    return True
        return any(_package_path(home.path) == own_ending for home in self._name.homes)

    def _is_in_other_namespace(self) -> bool:
        """In C#, files of one folder need not share one. `_wildcard_may_bring_it` compares theirs."""
        return self._language.name == "csharp" and self._change.files.keys().isdisjoint(
            set(self._name.files_naming()) - {self._file.path}
        )

    def _may_be_member(self) -> bool:
        """It may be inherited, or belong to the receiver of a lambda."""
        if not self._language.implicit_self:
            return False
        name = self._use.name
        if self._language.name == "kotlin" and name[0].islower() and has_unseen_receiver(self._use):
            return True
        methods = [
            method
            for method in self._name.index.named(name)
            if not self._name.index.methods.constructor[method]
        ]
        return len(methods) + len(self._name.index.declarations_named(name)) > len(self._name.homes)

    def _wildcard_may_bring_it(self, outline: Outline) -> bool:
        wildcards = _wildcards_of(outline)
        if self._language.name == "rust":  # the tests' `use super::*` brings only the file's own names
            return bool(
                re.search(rb"^(pub\S* )?use .*\*|use (?!super::\*).*\*", outline.parsed.code, re.MULTILINE)
            )
        if self._language.reexports or not self._name.homes:
            return bool(wildcards)

        in_view = {*wildcards, package_of(outline.parsed), ""}
        modules = self._name.modules
        if self._language.name == "csharp":
            is_global = any(is_used_globally(self._change, module) for module in modules)
            return (
                bool(in_view & modules)
                or is_global
                or any(map(self._has_unclear_namespace, self._name.homes))
            )
        known = {entry.module for entry in self._name.index.entries}
        return bool(in_view & modules) or not known.issuperset(wildcards)

    def _has_unclear_namespace(self, home: Place) -> bool:
        """The index takes a C# file's first namespace for all of it, even for what comes after its end."""
        texts = self._change.new_texts if self._name.is_new else self._change.old_texts
        lines = texts.lines(home.path) or ()
        headings = [line for line in lines if line.lstrip().startswith("namespace ")]
        is_block = bool(headings) and not headings[0].rstrip().endswith(";")
        return len(headings) > 1 or (is_block and not indentation(lines[home.line - 1]))

    def _others_import_it(self) -> bool:
        """False if another file uses it with no import, which shows that none is needed."""
        name = self._use.name
        for path in self._name.witnesses():
            if not (parsed := self._change.parsed(path)):
                continue
            outline = definitions(parsed, None, path)
            for item in outline.imported:
                if item.local == name and item.binds and not self._example:
                    self._example = Example(path, outline, item)
            sees_home = self._may_see_home(path, outline)
            is_used = any(found.role is Role.BARE for found in find_occurrences(parsed, [name]))
            if is_used and not sees_home and name not in outline.imports and not binds(parsed, name):
                return False
        return True

    def _may_see_home(self, path: str, outline: Outline) -> bool:
        """For another file. One that cannot, and yet has the name, takes it from a library."""
        if self._language.name == "csharp":
            in_view = {*_wildcards_of(outline), package_of(outline.parsed)}
            return not in_view.isdisjoint(self._name.modules)
        is_beside = _package_path(path) in {_package_path(home.path) for home in self._name.homes}
        return bool(outline.wildcards) or (is_beside and not self._language.reexports)

    def _is_implied(self, item: Import) -> bool:
        """Another file may import what this one has anyway: a global, or a class that is in view."""
        if self._language.family == "ecmascript":
            return bool(_RUNNER_WITH_GLOBALS.search(item.module))
        if self._language.family != "jvm":
            return False
        is_member = item.module.rpartition(".")[2][:1].isupper()
        return (
            is_member
            or item.module == "java.lang"
            or f"package {item.module};".encode() in self._file.new.parsed.code
        )

    def warning(self, certain: bool) -> Result:
        """Its place is where the import belongs, and reaches down to the use if that is in sight."""
        path, line = self._file.path, self._file.new.parsed.line_at(self._use.offset)
        edits = self._copied_import()
        gap = edits[0].line if edits else end_of_imports(self._change.files[path].new_lines, line) or line
        place = lines_of(path, gap, line if gap <= line <= gap + LINES_OF_A_SCREEN else gap)
        target = self._name.homes[0] if self._name.homes else lines_of(path, line, line)
        kind, names = ReasonKind.NOT_IMPORTED, (self._use.name,)
        return warning(place, line, target, kind, certain=certain, names=names, edits=edits)

    def _copied_import(self) -> list[LineEdit]:
        if not self._example:
            return []
        path = self._file.path
        text = (self._change.new_texts.lines(self._example.path) or ())[self._example.line - 1]
        if not can_be_copied(self._example, text, path):
            return []
        outline = definitions(self._file.new.parsed, None, path)
        return insertion_of(text, path, outline, self._change.files[path].new_lines, self._use.offset)


def _wildcards_of(outline: Outline) -> list[str]:
    return [item.module for item in outline.imported if item.local == EVERYTHING and item.binds]


def is_used_globally(change: Change, namespace: str) -> bool:
    """By C#'s `global using`, by a project file, or by the SDK's implicit ones."""
    if namespace.partition(".")[0] == "System":
        return True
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


def _package_path(path: str) -> str:
    """The same for `src/main/java/a/B.java` and `src/test/kotlin/a/C.kt`."""
    return re.sub(r"^(.*/)?(java|kotlin)(/|$)", "", posixpath.dirname(path))
