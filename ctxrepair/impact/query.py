"""One `impact` query, from its targets to its report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.impact.lists.lists import ListOptions, Lists
from ctxrepair.impact.method_list import MethodList, nested_in
from ctxrepair.impact.ranker import RankingOptions, open_ranker
from ctxrepair.impact.report import Report, Result
from ctxrepair.impact.subjects import Subject, named_subject
from ctxrepair.index.project import Project, report_skipped
from ctxrepair.index.targets import Target, resolve_targets
from ctxrepair.repo.settings import RANKERS
from ctxrepair.repo.snapshot import Snapshot

SCOPES = ("all", "file", "other")
MOST_REASONS = 3  # about one line of text; `explain` gives them all


@dataclass(frozen=True)
class ImpactQuery:
    targets: Sequence[str | Target] = ()  # none: whatever changed
    rev: str | None = None
    staged: bool = False
    since: str | None = None
    scope: str = "all"
    top: int = 10  # of each list; 0 for all
    explain: bool = False
    options: RankingOptions = field(default_factory=RankingOptions)
    only_methods: bool = False  # leaves out the other lists, and their cost


def find_impact(project: Project, query: ImpactQuery) -> Report:
    subject = _find_subject(project, query)
    targets, excerpts = subject.targets, subject.excerpts
    if not subject.files and not targets.methods:
        return Report()
    lists = Lists(project, subject, _list_options(query))

    method_list = MethodList(excerpts)
    calibrated = True
    if targets.methods:
        ranker = open_ranker(project, targets.index, query.options)
        history_is_wanted = query.options.history and project.settings.history
        if history_is_wanted and (note := ranker.history_note()):
            notice(note)
        method_list.add_rankings(ranker, targets.methods)
        calibrated = ranker.calibrated
    if calibrated and not query.only_methods:
        method_list.add_links(lists.linked_methods())
    methods = method_list.best(_eligible_methods(subject, query.scope), query.top)

    # Reading files together is much quicker than one at a time.
    paths = set(map(targets.index.path_of, [*methods, *targets.methods]))
    excerpts.texts.prepare(paths if query.only_methods else paths | lists.paths_to_read)
    results = [method_list.result(method, in_full=query.explain) for method in methods]
    report = Report(tuple(targets.places()), _with_reasons_cut(results, query), calibrated)
    if query.only_methods:
        return report
    return replace(
        report,
        declarations=_with_reasons_cut(lists.declarations(), query),
        tests=_with_reasons_cut(lists.tests(), query),
        files=_with_reasons_cut(lists.files(), query),
    )


def find_tests_to_run(project: Project, query: ImpactQuery) -> list[str]:
    """The paths that a runner can be given: the targets' own tests, and then the best of the ranking."""
    subject = _find_subject(project, query)
    return Lists(project, subject, _list_options(query)).runnable_tests()


def _list_options(query: ImpactQuery) -> ListOptions:
    return ListOptions(query.options.history, query.scope, query.top, query.explain)


def _find_subject(project: Project, query: ImpactQuery) -> Subject:
    _validate(query)
    snapshot = project.staged() if query.staged else project.snapshot(query.rev)
    if query.targets:
        subject = named_subject(resolve_targets(project, snapshot, query.targets))
    else:
        from ctxrepair.impact.changed_targets import changed_subject  # named targets need no parser

        subject = changed_subject(project, _start_of_change(project, query, snapshot), snapshot)
    report_skipped(subject.targets.index)
    return subject


def _validate(query: ImpactQuery) -> None:
    if query.scope not in SCOPES or query.top < 0:
        raise CtxError(f"the scope must be one of {', '.join(SCOPES)}, and the number of results 0 or more")
    if query.options.ranker not in (None, *RANKERS):
        raise CtxError(f"the ranker must be one of {', '.join(RANKERS)}")
    if query.staged and (query.rev is not None or query.since is not None):
        raise CtxError("--staged cannot go with --rev or --since; give only one of them")
    if query.targets and (query.staged or query.since is not None):
        raise CtxError("--staged and --since choose the targets themselves; leave them out, or the targets")


def _start_of_change(project: Project, query: ImpactQuery, snapshot: Snapshot) -> Snapshot:
    tip = snapshot.commit or "HEAD"
    if query.since is not None:
        return project.at_commit(project.repo.merge_base(query.since, tip))
    if query.rev is not None:
        return project.at_commit(project.repo.parent(tip))
    return project.at_commit(tip)


def _eligible_methods(subject: Subject, scope: str) -> np.ndarray:
    index, targets = subject.targets.index, subject.targets.methods
    eligible = index.shown.copy()
    eligible[targets] = False
    eligible[nested_in(index, targets)] = False
    if scope != "all":
        in_target_file = np.zeros(len(index), bool)
        for file in subject.files:
            in_target_file[index.methods_in(file.path)] = True
        eligible &= in_target_file == (scope == "file")
    return eligible


def _with_reasons_cut(results: Iterable[Result], query: ImpactQuery) -> tuple[Result, ...]:
    count = None if query.explain else MOST_REASONS
    cut = []
    for result in results:
        cut.append(
            replace(result, reasons=result.reasons[:count], reason_details=result.reason_details[:count])
        )
    return tuple(cut)
