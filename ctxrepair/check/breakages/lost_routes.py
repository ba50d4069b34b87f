"""Imports that went through a re-export of everything, or a default export, which the change dropped."""

from collections.abc import Iterator, Sequence

from ctxrepair.check.breakages.exports import exported_names, exports_are_plain
from ctxrepair.check.breakages.modules import dropped_wildcards, names_in_module
from ctxrepair.check.breakages.removed_files import name_in_imports
from ctxrepair.check.breakages.stand_ins import MAKES_NAMES
from ctxrepair.check.breakages.versions import Versions
from ctxrepair.check.breakages.warnings import warning
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.places import whole_file
from ctxrepair.index.uses.reference import Trait
from ctxrepair.syntax.languages.javascript_modules import DEFAULT
from ctxrepair.syntax.occurrences import Role


def files_with_lost_routes(files: Sequence[ChangedOutlines]) -> list[ChangedOutlines]:
    lost = []
    for file in files:
        code = file.new.parsed.code
        if (_dropped_modules(file) or _dropped_default(file)) and not MAKES_NAMES.search(code):
            lost.append(file)
    return lost


def _dropped_modules(file: ChangedOutlines) -> list[str]:
    return [item.module for item in dropped_wildcards(file) if item.exports]


def _dropped_default(file: ChangedOutlines) -> bool:
    """Of an ES module. Without `export default`, what CommonJS exports is its own default."""
    if not exports_are_plain(file) or b"exports" in file.old.parsed.code + file.new.parsed.code:
        return False
    return DEFAULT in exported_names(file.old.parsed, file.path) - exported_names(file.new.parsed, file.path)


def seek_lost_routes(versions: Versions, file: ChangedOutlines) -> set[str]:
    """Returns the files that may be cut off."""
    language = file.new.parsed.language
    importers = set()
    if _dropped_default(file):
        importers.update(versions.files_naming(name_in_imports(file.path), language))
        versions.seek(DEFAULT, sorted(importers))
    for module in _dropped_modules(file):
        for name in names_in_module(versions.change.old_index, module):
            paths = versions.files_naming(name, language)
            versions.seek(name, paths)
            importers.update(paths)
    return importers


def cut_off_imports(versions: Versions, file: ChangedOutlines, importers: set[str]) -> Iterator[Result]:
    """Those that led to something for certain, which is still there, and now lead to nothing."""
    if file.path not in versions.change.new.blobs:
        return
    offered = exported_names(file.new.parsed, file.path) | {item.local for item in file.new.imported}
    for name, answers in versions.answers.items():
        for reference, before, after in answers:
            is_asked_of_module = reference.role in (Role.IMPORT, Role.MEMBER) and reference.path in importers
            if (
                not is_asked_of_module
                or not before
                or before[0].guessed
                or Trait.OPTIONAL in reference.traits
            ):
                continue
            if any(not meaning.guessed for meaning in after) or not versions.is_warned_of(reference.path):
                continue
            old_place = before[0].thing.place(versions.before)
            is_default = old_place.path == file.path
            if versions.is_still_defined(old_place) and (is_default or name not in offered):
                place, kind = versions.place_of(reference), ReasonKind.NO_LONGER_EXPORTED
                names = (DEFAULT if is_default else name,)
                yield warning(place, reference.line, whole_file(file.path), kind, certain=True, names=names)
