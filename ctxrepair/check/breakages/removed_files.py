"""Imports and includes of a file that the change removed or moved."""

import posixpath
import sys
from collections.abc import Iterator

from ctxrepair.check.breakages.includes import Headers
from ctxrepair.check.breakages.stand_ins import is_provided_by_build
from ctxrepair.check.breakages.warnings import warning
from ctxrepair.check.change import Change
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.imports.layout import Layout
from ctxrepair.index.imports.placement import TENTATIVE
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.places import lines_of, whole_file
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.intent import is_optional
from ctxrepair.syntax.language import Import, Language
from ctxrepair.syntax.languages import language_in, language_named
from ctxrepair.syntax.outline import Outline

_IMPORT_BY_PATH = ("python", "ecmascript", "go", "rust")  # the families; the others import what is declared
_NAMED_BY_FOLDER = ("__init__", "index", "mod")


def imports_of_removed_files(change: Change) -> Iterator[Result]:
    removed = [path for path in change.paths if path not in change.new.blobs]
    if not removed:
        return
    mentions = read_mentions(change.project, change.new)
    suspects: dict[str, list[str]] = {}  # a source file -> the removed files whose names it has
    for path in removed:
        for other in mentions.files_with(name_in_imports(path)):
            if language_in(change.new, other) and change.project.role(change.new, other) in (None, "tests"):
                suspects.setdefault(other, []).append(path)

    search = _ImportSearch(change)
    for path, removed_paths in suspects.items():
        for line, removed_path in search.broken_lines(path, removed_paths):
            if not is_provided_by_build(change, removed_path):
                yield _warning(change, path, line, removed_path)


def name_in_imports(path: str) -> str:
    *_, folder, name = f"/{path}".split("/")
    stem = name.partition(".")[0]
    return folder if stem in _NAMED_BY_FOLDER or name.endswith(".go") else stem


def _warning(change: Change, path: str, line: int, removed_path: str) -> Result:
    place, target = lines_of(path, line, line), whole_file(removed_path)
    for other in change.paths:
        if other in change.old.blobs:
            continue
        has_same_content = change.new.blobs[other] == change.old.blobs[removed_path]
        if has_same_content or posixpath.basename(other) == target.name:
            return warning(place, line, target, ReasonKind.USES_MOVED, certain=True, names=(other,))
    return warning(place, line, target, ReasonKind.USES_REMOVED, certain=True)


class _ImportSearch:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._old_layout, self._new_layout = Layout(change.old), Layout(change.new)
        self._old_headers, self._new_headers = Headers(change.old_texts), Headers(change.new_texts)
        self._existing: dict[str, set[str]] = {}  # by family, the names of the modules after the change

    def broken_lines(self, path: str, removed_paths: list[str]) -> Iterator[tuple[int, str]]:
        language = language_in(self._change.new, path)
        if language and language.family == "c":
            yield from self._broken_includes(path, removed_paths)
        elif language and language.family in _IMPORT_BY_PATH and (parsed := self._change.parsed(path)):
            yield from self._broken_imports(definitions(parsed, None, path), path, removed_paths)

    def _broken_includes(self, path: str, removed_paths: list[str]) -> Iterator[tuple[int, str]]:
        for include in self._new_headers.includes_in(path):
            may_be_systems = not include.is_quoted and "/" not in include.written
            if may_be_systems or self._new_headers.meant_by(include, path):
                continue
            was = self._old_headers.meant_by(include, path)
            if was and was[0] in removed_paths:
                yield include.line, was[0]

    def _broken_imports(
        self, outline: Outline, path: str, removed_paths: list[str]
    ) -> Iterator[tuple[int, str]]:
        language = outline.parsed.language
        gone = {}
        for removed_path in removed_paths:
            for module in _modules_of(self._change.old, self._old_layout, removed_path, language):
                gone[module] = removed_path

        placement = self._new_layout.place(path, language)
        for item in outline.imported:
            for written in self._modules_in(item, language):
                modules = [name for name in placement.candidates(written) if not name.startswith(TENTATIVE)]
                was = [gone[module] for module in modules if module in gone]
                node = outline.parsed.tree.root_node.descendant_for_byte_range(*item.span)
                if (
                    was
                    and self._modules_left(language).isdisjoint(modules)
                    and node
                    and not is_optional(node)
                ):
                    yield outline.parsed.line_at(item.span[0]), was[0]

    def _modules_in(self, item: Import, language: Language) -> list[str]:
        """`from shop import cart` may name a module, unless the change gave `shop` a member of that name."""
        if item.implied or (
            language.family == "python" and item.module.partition(".")[0] in sys.stdlib_module_names
        ):
            return []
        if language.family == "ecmascript" or not item.member:
            return [item.module]
        for file in self._change.outlines:
            is_package = posixpath.basename(file.path).partition(".")[0] in (*_NAMED_BY_FOLDER, "lib", "main")
            if is_package and item.member in {*file.new.imports, *(scope.name for scope in file.new.scopes)}:
                return [item.module]
        return [item.module, item.full_name]

    def _modules_left(self, language: Language) -> set[str]:
        if language.family not in self._existing:
            new = self._change.new
            modules: set[str] = set()
            for path in new.blobs:
                modules.update(_modules_of(new, self._new_layout, path, language))
            if language.family == "python":  # a folder is a package even with no `__init__.py`
                modules.update([module.rpartition(".")[0] for module in modules])
            self._existing[language.family] = modules
        return self._existing[language.family]


def _modules_of(snapshot: Snapshot, layout: Layout, path: str, importer: Language) -> tuple[str, ...]:
    """The names under which a language imports a file. JavaScript imports styles and data too."""
    language = language_in(snapshot, path)
    if importer.family == "ecmascript":
        return layout.place(path, language_named("javascript")).modules
    if not language or language.family != importer.family:
        return ()
    return *language.modules(path, "")[:1], *layout.place(path, language).modules
