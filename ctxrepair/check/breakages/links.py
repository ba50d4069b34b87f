"""The breakages that are found by linking the project before and after the change."""

from ctxrepair.check.breakages.constructions import (
    find_reshaped_classes,
    misfit_constructions,
    seek_constructions,
)
from ctxrepair.check.breakages.duties import TouchedClass
from ctxrepair.check.breakages.go_interfaces import lost_interfaces
from ctxrepair.check.breakages.hidden_names import find_hidden_names, seek_hidden, uses_of_hidden
from ctxrepair.check.breakages.implementers import lacking_methods
from ctxrepair.check.breakages.lost_bases import find_lost_bases, seek_lost_base, uses_of_lost_base
from ctxrepair.check.breakages.lost_routes import cut_off_imports, files_with_lost_routes, seek_lost_routes
from ctxrepair.check.breakages.misfits import misfits_of, seek_reshaped
from ctxrepair.check.breakages.overrides import Overrides
from ctxrepair.check.breakages.removed_names import seek_removed, uses_of_removed
from ctxrepair.check.breakages.stakes import Removal, Reshaping
from ctxrepair.check.breakages.versions import Versions
from ctxrepair.check.change import Change
from ctxrepair.impact.report import Result


def broken_links(
    change: Change, removals: list[Removal], reshapings: list[Reshaping], classes: list[TouchedClass]
) -> list[Result]:
    # 1. Say all that is to be looked for, so that each file is read once.
    versions = Versions(change)
    for removal in removals:
        seek_removed(versions, removal)
    for reshaping in reshapings:
        seek_reshaped(versions, reshaping)
    for touched in classes:
        if touched.asks_more:
            versions.include(versions.files_naming(touched.name, touched.file.new.parsed.language))

    hidden_names = find_hidden_names(change.outlines)
    for hidden in hidden_names:
        seek_hidden(versions, hidden)
    lost_routes = [
        (file, seek_lost_routes(versions, file)) for file in files_with_lost_routes(change.outlines)
    ]
    lost_bases = find_lost_bases(change, change.outlines)
    for lost in lost_bases:
        seek_lost_base(versions, lost)
    reshaped_classes = find_reshaped_classes(change.outlines)
    for reshaped in reshaped_classes:
        seek_constructions(versions, reshaped)

    # 2. Compare what each reference meant with what it means.
    results: list[Result] = []
    for removal in removals:
        results += uses_of_removed(versions, removal)
    for reshaping in reshapings:
        results += misfits_of(versions, reshaping)
    for hidden in hidden_names:
        results += uses_of_hidden(versions, hidden)
    for file, importers in lost_routes:
        results += cut_off_imports(versions, file, importers)
    for lost in lost_bases:
        results += uses_of_lost_base(versions, lost)
    for reshaped in reshaped_classes:
        results += misfit_constructions(versions, reshaped)

    # 3. Look at the heirs of the classes.
    stale_overrides = _stale_overrides(versions, removals, reshapings)
    return results + stale_overrides + _lacking_methods(versions, classes, stale_overrides)


def _stale_overrides(
    versions: Versions, removals: list[Removal], reshapings: list[Reshaping]
) -> list[Result]:
    removals = [removal for removal in removals if removal.owner]
    reshapings = [reshaping for reshaping in reshapings if reshaping.old[0].scope.is_class]
    if not removals and not reshapings:
        return []
    overrides = Overrides(versions)
    results: list[Result] = []
    for removal in removals:
        results += overrides.of_removed(removal)
    for reshaping in reshapings:
        results += overrides.of_reshaped(reshaping)
    return results


def _lacking_methods(
    versions: Versions, classes: list[TouchedClass], stale_overrides: list[Result]
) -> list[Result]:
    # An override that keeps an old name or shape is the reason that its class lacks the new one.
    explained = set()
    for stale in stale_overrides:
        for name in (stale.method.name, *stale.reason_details[0].names):
            explained.add((stale.method.path, name))

    results: list[Result] = []
    for file, name, _ in classes:
        if file.new.parsed.language.family == "go":
            results += lost_interfaces(versions, file, name)
        else:
            results += lacking_methods(versions, file, name, explained)
    return results
