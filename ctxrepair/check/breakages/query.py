"""All that one change plainly breaks."""

import re

from ctxrepair.check.breakages.duties import touched_classes
from ctxrepair.check.breakages.modules import names_cut_off
from ctxrepair.check.breakages.stakes import find_removals, find_reshapings, without_bodies
from ctxrepair.check.breakages.unbound_names import newly_unbound
from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.reading.lines import LONGEST_LINE
from ctxrepair.impact.reasons import Location
from ctxrepair.impact.report import Result
from ctxrepair.index.outlines import ChangedOutlines

_FOLDER_OF_SAMPLES = re.compile(r"(^|/)_*(fixtures?|snapshots|test[-_]?data)_*/")
_IMPORTS_OR_TESTS = re.compile(
    rb"(?im)test|assert|expect|describe|require|^(import|from|package|using|#include)"
)


def find_breakages(change: Change) -> list[Result]:
    """The certain ones first. Most commits put nothing at stake, so each search is imported when needed."""
    results = _of_stakes(change) + _of_new_names(change)
    if any(path not in change.new.blobs for path in change.paths):
        from ctxrepair.check.breakages.removed_files import imports_of_removed_files

        # A line that imports a name from a removed file has the more exact warning already.
        warned = {_location(result) for result in results}
        results += [result for result in imports_of_removed_files(change) if _location(result) not in warned]

    results = [result for result in results if not _is_minified(change, result)]
    distinct: dict[tuple[Location | None, str], Result] = {}
    for result in sorted(results, key=lambda result: (not result.certain, _location(result))):
        distinct.setdefault((_location(result), result.target.name), result)
    return list(distinct.values())


def _location(result: Result) -> Location | None:
    return result.reason_details[0].location


def _is_minified(change: Change, result: Result) -> bool:
    path, line = _location(result) or (result.method.path, result.line)
    lines = change.new_texts.lines(path) or ()
    return any(len(text) > LONGEST_LINE for text in lines[line - 1 : line])


def _of_stakes(change: Change) -> list[Result]:
    files = change.outlines
    removals, reshapings, classes = find_removals(files), find_reshapings(files), touched_classes(files)
    if not removals and not reshapings and not classes and not any(map(_edits_more_than_bodies, files)):
        return []
    from ctxrepair.check.breakages.links import broken_links

    return broken_links(change, removals, reshapings, classes)


def _edits_more_than_bodies(file: ChangedOutlines) -> bool:
    """Only such an edit can hide a name, drop a base or a re-export, or give a record another field."""
    return without_bodies(file.old) != without_bodies(file.new)


def _of_new_names(change: Change) -> list[Result]:
    results: list[Result] = []
    for file in change.outlines:
        role = change.project.role(change.new, file.path)
        if file.path not in change.new.blobs or role not in (None, "tests"):
            continue
        if role == "tests" and _is_sample(file):
            continue
        if uses := list(newly_unbound(file, change.files[file.path], names_cut_off(change, file))):
            from ctxrepair.check.breakages.missing_imports import missing_imports

            results += missing_imports(change, file, uses)
    return results


def _is_sample(file: ChangedOutlines) -> bool:
    """Code that tests only read need not compile."""
    return bool(_FOLDER_OF_SAMPLES.search(file.path)) or not _IMPORTS_OR_TESTS.search(file.new.parsed.code)
