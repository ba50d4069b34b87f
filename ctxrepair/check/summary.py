"""For a branch's reviewer: how its API changed, and which of its changed code no changed test reaches."""

import re

from ctxrepair.check.change import Change
from ctxrepair.check.changed import edited_method
from ctxrepair.check.report import ApiChange, ApiChangeKind, BranchSummary
from ctxrepair.check.sides import latest_version
from ctxrepair.feedback import notice
from ctxrepair.index.changes import Edit, locate
from ctxrepair.index.mentions import WORD
from ctxrepair.index.places import Place
from ctxrepair.syntax.compare import Version
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.outline import Scope

CALLS_FROM_TEST = 2  # a test reaches a helper through the method that it names; further on, it reaches all

_PRIVATE_WORDS = frozenset(("private", "internal"))
_RUST_TESTS = re.compile(r"#\[cfg\(test\)\]")


def summarise(change: Change) -> BranchSummary:
    if change.method_edits is None:
        notice("this change edits too many files to list its API and its untested code")
    api = []
    untested = []
    named_in_tests = _words_of_changed_tests(change)
    for edit in change.method_edits or []:
        place = edited_method(change, edit)
        if place is None or _is_test(change, edit):
            continue
        if api_change := _api_change_of_method(edit, place):
            api.append(api_change)
        if edit.new and not _is_reached(change, edit.path, edit.new, named_in_tests):
            untested.append(place)

    order = list(ApiChangeKind)
    api.sort(key=lambda api_change: order.index(api_change.kind))
    return BranchSummary(tuple(api), tuple(untested))


def _api_change_of_method(edit: Edit, place: Place) -> ApiChange | None:
    return _api_change(place, _public_header(edit.old), _public_header(edit.new))


def _api_change(place: Place, old: str, new: str) -> ApiChange | None:
    """`old` and `new` are how it is declared, and are empty where it is private or does not exist."""
    if "".join(old.split()) == "".join(new.split()):
        return None
    if not old:
        return ApiChange(ApiChangeKind.ADDED, place, new=new)
    if not new:
        return ApiChange(ApiChangeKind.REMOVED, place, old=old)
    return ApiChange(ApiChangeKind.CHANGED, place, old, new)


def _public_header(version: Version | None) -> str:
    if version is None:
        return ""
    method = version.method
    written = version.outline.parsed.code[method.start : method.header_end].decode(errors="replace")
    header = " ".join(written.split())
    if not _is_public(version.language, method.name, method.scope, header):
        return ""
    if method.returns and method.returns not in header.rpartition(f"{method.name}(")[0]:
        header += f" -> {method.returns}"
    return header


def _is_public(language: Language, name: str, scope: Scope, header: str) -> bool:
    """As far as its own declaration says. Where that cannot tell, as in JavaScript, it counts as public."""
    modifiers = set(WORD.findall(header.partition(name)[0]))
    is_local = any(outer.method or outer.anonymous for outer in scope.outwards())
    has_private_name = name.startswith(("_", "#")) and not name.endswith("__")
    if is_local or has_private_name or modifiers & _PRIVATE_WORDS:
        return False
    if language.name == "go":
        return name[:1].isupper()
    if language.name == "rust":
        return "pub" in modifiers
    return not (language.preprocessed and "static" in modifiers and not scope.is_class)


def _is_test(change: Change, edit: Edit) -> bool:
    """`ctx.include` may have brought tests among the edits."""
    snapshot = change.new if edit.new else change.old
    return latest_version(edit).method.is_test or change.project.role(snapshot, edit.path) == "tests"


def _words_of_changed_tests(change: Change) -> set[str]:
    words = set()
    for path, file in change.files.items():
        if file.new_lines and change.project.role(change.new, path) == "tests":
            words.update(WORD.findall("\n".join(file.new_lines)))
        elif path.endswith(".rs"):  # its tests end the file of the code that they test
            old_tests = _RUST_TESTS.split("\n".join(file.old_lines), maxsplit=1)[1:]
            new_tests = _RUST_TESTS.split("\n".join(file.new_lines), maxsplit=1)[1:]
            if new_tests != old_tests:
                words.update(WORD.findall("".join(new_tests)))
    return words


def _is_reached(change: Change, path: str, version: Version, named_in_tests: set[str]) -> bool:
    """Whether a changed test names the method, or one that leads to it in a few calls."""
    index = change.new_index
    methods = {locate(index, path, version)}
    for _ in range(CALLS_FROM_TEST + 1):
        callers = set()
        for method in methods:
            label = index.label(method)
            name = label.scope.rpartition(".")[2] if index.methods.constructor[method] else label.name
            if name in named_in_tests:
                return True
            if named_in_tests:
                callers.update(index.callers(method).tolist())
        methods = callers
    return False
