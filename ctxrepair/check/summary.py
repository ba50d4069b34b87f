"""For a branch's reviewer: how its API changed, and which of its changed code no changed test reaches."""

import re

from ctxrepair.check.api_changes import find_api_changes
from ctxrepair.check.change import Change
from ctxrepair.check.changed import edited_method
from ctxrepair.check.report import BranchSummary
from ctxrepair.feedback import notice
from ctxrepair.index.changes import locate
from ctxrepair.index.index import Index
from ctxrepair.index.mentions import WORD
from ctxrepair.index.places import Place

CALLS_FROM_TEST = 2  # a test reaches a helper through the method that it names; further on, it reaches all

_RUST_TESTS = re.compile(r"#\[cfg\(test\)\]")


def summarise(change: Change) -> BranchSummary:
    if change.method_edits is None:
        notice("this change edits too many files to list its API and its untested code")
    api = [each for each in find_api_changes(change) if not _is_in_tests(change, each.place)]
    return BranchSummary(tuple(api), tuple(_untested_methods(change)))


def _untested_methods(change: Change) -> list[Place]:
    named_in_tests = _words_of_changed_tests(change)
    untested = []
    for edit in change.method_edits or []:
        place = edited_method(change, edit)
        if not place or not edit.new or edit.new.method.is_test or _is_in_tests(change, place):
            continue
        if not _is_reached(change.new_index, locate(change.new_index, edit.path, edit.new), named_in_tests):
            untested.append(place)
    return untested


def _is_in_tests(change: Change, place: Place) -> bool:
    """`ctx.include` may have brought tests among the edits."""
    return change.project.role(change.side_with(place.path), place.path) == "tests"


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


def _is_reached(index: Index, method: int, named_in_tests: set[str]) -> bool:
    """Whether a changed test names the method, or one that leads to it in a few calls."""
    if not named_in_tests:
        return False
    methods = {method}
    for _ in range(CALLS_FROM_TEST + 1):
        if any(_name_to_call(index, each) in named_in_tests for each in methods):
            return True
        callers = set()
        for each in methods:
            callers.update(index.callers(each).tolist())
        methods = callers
    return False


def _name_to_call(index: Index, method: int) -> str:
    """A constructor, or a special method of Python's, is reached by using its class."""
    label = index.label(method)
    if index.methods.constructor[method] or label.name.endswith("__"):
        return label.scope.rpartition(".")[2]
    return label.name
