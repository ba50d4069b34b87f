"""`git ctx uses`: every place that refers to a target, unranked and uncut."""

import re
from dataclasses import replace

from ctxrepair.feedback import notice
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.report import Report, Result
from ctxrepair.impact.wording import sentences
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.places import Place, lines_of, whole_file
from ctxrepair.index.project import Project, report_skipped
from ctxrepair.index.targets import resolve_targets
from ctxrepair.index.texts import Texts
from ctxrepair.index.uses.search import Use, find_uses


def list_uses(project: Project, target: str, rev: str | None = None) -> Report:
    snapshot = project.snapshot(rev)
    targets = resolve_targets(project, snapshot, [target])
    texts = Texts(snapshot)
    results = []
    if targets.methods or targets.declarations:
        found = find_uses(project, targets)
        report_skipped(found.searched)
        results += _one_for_each_statement(found.uses)
    for path in targets.files:
        results += _lines_naming_file(project, texts, path)
    if not results:
        notice("no use was found; reflection, generated code and other projects are out of sight")
    texts.prepare(result.method.path for result in results)
    return Report(tuple(targets.places()), tuple(results), texts=texts)


def _one_for_each_statement(uses: list[Use]) -> list[Result]:
    by_statement: dict[tuple[Place, str, tuple[int, int]], Use] = {}
    for use in uses:
        key = use.target, use.place.path, use.statement
        if key not in by_statement or (use.certain and not by_statement[key].certain):
            by_statement[key] = use

    results = []
    for use in by_statement.values():
        place = replace(use.place, line=use.statement[0], end_line=use.statement[1])
        results.append(_result(place, use.target, _kind_of(use), use.line, use.certain))
    return results


def _kind_of(use: Use) -> ReasonKind:
    if use.overrides:
        return ReasonKind.OVERRIDES_TARGET
    if not use.certain:
        return ReasonKind.NAMES_TARGET
    return ReasonKind.IMPORTS_TARGET if use.imports else ReasonKind.REFERS_TO_TARGET


def _lines_naming_file(project: Project, texts: Texts, path: str) -> list[Result]:
    """In any text file. A line that has the whole path is certain."""
    snapshot, target = texts.snapshot, whole_file(path)
    naming = re.compile(rf"(?<![\w.-]){re.escape(target.name)}(?![\w-])")
    paths = [other for other in read_mentions(project, snapshot).files_with(target.name) if other != path]
    texts.prepare(paths)

    results = []
    for other in paths:
        if project.role(snapshot, other) == "excluded":
            continue
        for number, line in enumerate(texts.lines(other) or (), 1):
            if naming.search(line):
                certain = "/" in path and path in line
                kind = ReasonKind.REFERS_TO_TARGET if certain else ReasonKind.NAMES_TARGET
                results.append(_result(lines_of(other, number, number), target, kind, number, certain))
    return results


def _result(place: Place, target: Place, kind: ReasonKind, line: int, certain: bool) -> Result:
    reasons = (Reason(kind, Location(place.path, line)),)
    return Result(place, float(certain), target, sentences(reasons), reason_details=reasons, certain=certain)
