"""All that one change plainly breaks."""

from collections.abc import Iterator

from ctxrepair.check.breakages.duties import touched_classes
from ctxrepair.check.breakages.missing_imports import missing_imports
from ctxrepair.check.breakages.stakes import Removal, Reshaping, find_removals, find_reshapings
from ctxrepair.check.change import Change
from ctxrepair.impact.reasons import Location
from ctxrepair.impact.report import Result
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.syntax.outline import Method


def find_breakages(change: Change) -> list[Result]:
    """One warning for each line, the certain ones first. Most commits take no name away, and link nothing."""
    files = change.outlines
    results = list(_of_links(change, files))
    if any(path not in change.new.blobs for path in change.paths):
        from ctxrepair.check.breakages.removed_files import imports_of_removed_files

        results += imports_of_removed_files(change)
    for file in files:
        if file.path in change.new.blobs and change.project.role(change.new, file.path) in (None, "tests"):
            results += missing_imports(change, file)

    by_line: dict[tuple[Location | None, str], Result] = {}
    lines_of_names = {result.reason_details[0].location for result in results if result.target.kind != "file"}
    for result in sorted(
        results, key=lambda result: (not result.certain, result.method.path, result.method.line)
    ):
        location = result.reason_details[0].location
        if result.target.kind != "file" or location not in lines_of_names:
            by_line.setdefault((location, result.target.name), result)
    return list(by_line.values())


def _of_links(change: Change, files: list[ChangedOutlines]) -> Iterator[Result]:
    removals, reshapings = find_removals(files), find_reshapings(files)
    classes = [(file, name, asks_more) for file in files for name, asks_more in touched_classes(file).items()]
    if not removals and not reshapings and not classes:
        return
    from ctxrepair.check.breakages.implementers import lacking_methods
    from ctxrepair.check.breakages.misfits import misfits_of, seek_reshaped
    from ctxrepair.check.breakages.overrides import Overrides
    from ctxrepair.check.breakages.removed_names import seek_removed, uses_of_removed
    from ctxrepair.check.breakages.versions import Versions

    # 1. Say what to look for, so that each file is read once.
    versions = Versions(change)
    for removal in removals:
        seek_removed(versions, removal)
    for reshaping in reshapings:
        seek_reshaped(versions, reshaping)
    for file, name, asks_more in classes:
        if asks_more:
            versions.include(versions.files_naming(name, file.new.parsed.language))

    # 2. Compare what it meant with what it means.
    for removal in removals:
        yield from uses_of_removed(versions, removal)
    for reshaping in reshapings:
        yield from misfits_of(versions, reshaping)

    stale_overrides: list[Result] = []
    if any(map(_is_method_of_class, removals)) or any(map(_is_method_of_class, reshapings)):
        overrides = Overrides(versions)
        for removal in removals:
            stale_overrides += overrides.of_removed(removal)
        for reshaping in reshapings:
            stale_overrides += overrides.of_reshaped(reshaping)
    yield from stale_overrides

    explained = {(result.method.path, name) for result in stale_overrides for name in _names_in(result)}
    for file, name, _ in classes:
        yield from lacking_methods(versions, file, name, explained)


def _is_method_of_class(stake: Removal | Reshaping) -> bool:
    old = stake.old if isinstance(stake, Removal) else stake.old[0]
    return isinstance(old, Method) and old.scope.is_class and not old.is_constructor


def _names_in(result: Result) -> tuple[str, ...]:
    """An override that keeps an old name or shape is the reason that its class lacks the new one."""
    return result.method.name, *result.reason_details[0].names
