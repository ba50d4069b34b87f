"""The one object through which the commands, the servers and other programs ask their questions."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ctxrepair.impact.report import Report, Result
from ctxrepair.index.project import Project, open_project

if TYPE_CHECKING:
    from ctxrepair.check.report import CheckReport
    from ctxrepair.fix.report import FixReport, Twin


class Workspace:
    """A repository, seen from the folder where relative paths start. Use it from one thread at a time.

    Every call answers from the current files and settings. Only those named `apply` change files.
    The index, the history and the models stay in memory between calls.

    An editor puts the text of its unsaved buffers in `unsaved`, by their paths from the repository's root.
    They then stand in for those files of the working tree.
    """

    def __init__(self, path: Path | str = ".") -> None:
        self._path = Path(path).absolute()
        self._project: Project | None = None
        self.unsaved: dict[str, str] = {}

    @property
    def project(self) -> Project:
        """As of the last call. This is for the command line, and may change in any release."""
        return self._project or self._current()

    def impact(
        self,
        *targets: str,
        rev: str | None = None,
        staged: bool = False,
        since: str | None = None,
        scope: str = "all",
        top: int = 10,
        ranker: str | None = None,
        encoder: str | None = None,
        history: bool = True,
        explain: bool = False,
    ) -> Report:
        """Rank the methods likely to change with the targets, or else with the changed methods."""
        from ctxrepair.impact.query import ImpactQuery, find_impact
        from ctxrepair.impact.ranker import RankingOptions

        options = RankingOptions(ranker, encoder, history)
        query = ImpactQuery(targets, rev, staged, since, scope, top, explain, options)
        return find_impact(self._current(), query)

    def uses(self, target: str, *, rev: str | None = None) -> Report:
        """Every place that refers to the target, tests included. It is not `certain` if only names match."""
        from ctxrepair.impact.uses import list_uses

        return list_uses(self._current(), target, rev)

    def fix(
        self,
        place: str | None = None,
        *,
        insert: bool = False,
        rev: str | None = None,
        models: Sequence[str] = (),
        top: int = 5,
        test: str | None = None,
        timeout: float | None = None,
        budget: float = 600,
        jobs: int = 0,
        share: Sequence[str] = (),
        error: str | None = None,
        hint: str = "",
    ) -> FixReport:
        """Suggest fixes for `PATH:LINE[-END]`, a method, or the place that `error` or `test` points to.

        `error` is what a failed test, a compiler or a linter printed, and `hint` says what is wrong.
        `test` is a shell command, run in a copy. That links to the folders in `share`, which it can change.
        """
        from ctxrepair.fix.query import FixQuery, suggest
        from ctxrepair.fix.testing.trials import Limits

        limits = Limits(timeout, budget, jobs)
        query = FixQuery(place, insert, rev, models, top, test, limits, _as_list(share), error, hint)
        return suggest(self._current(), query)

    def locate(
        self,
        error: str | None = None,
        *,
        test: str | None = None,
        hint: str = "",
        rev: str | None = None,
        top: int = 5,
        timeout: float | None = None,
        budget: float = 600,
        share: Sequence[str] = (),
    ) -> Report:
        """Rank the methods that a failure points to. The arguments are those of `fix`."""
        from ctxrepair.fix.query import FixQuery, locate
        from ctxrepair.fix.testing.trials import Limits

        limits = Limits(timeout, budget)
        query = FixQuery(
            rev=rev, top=top, test=test, limits=limits, share=_as_list(share), error=error, hint=hint
        )
        return locate(self._current(), query)

    def apply(self, report: FixReport, rank: int = 1, *, everywhere: bool = False) -> FixReport:
        """Write one of the suggestions of `fix` to the working tree. Ranks start at 1.

        Gives the report with `applied` set, and with the places that hold the same bug in `elsewhere`. With
        `everywhere`, those are fixed too. If any file has changed since it was read, none is written.
        """
        from ctxrepair.fix.applying import apply_suggestion

        return apply_suggestion(self._current(), report, rank, everywhere)

    def apply_twins(self, report: FixReport, twins: Sequence[Twin]) -> None:
        """Fix some of the places in `elsewhere` of a report that `apply` gave. Give them all in one call."""
        from ctxrepair.fix.applying import apply_twins

        apply_twins(self._current(), report, twins)

    def check(
        self,
        *,
        since: str | None = None,
        commit: str | None = None,
        history: bool = True,
        sensitivity: str | None = None,
        list_targets: bool = True,
        worktree: bool = False,
        top: int | None = None,
        unasked: bool = False,
        anchors: bool = False,
    ) -> CheckReport:
        """Warn of what the staged change, the working tree, a branch or a commit has broken or left out.

        With `top`, list that many places however unsure, or all with 0. Without `list_targets`, a report with
        no warning lists no targets either, and comes sooner. `unasked` is for a check that runs all the time:
        it makes `edits` but no `patch`, and no routine notices. With `anchors`, a warning has a changed line.
        """
        from ctxrepair.check.query import CheckQuery, run_check

        query = CheckQuery(
            since, commit, history, sensitivity, list_targets, worktree, top, unasked=unasked, anchors=anchors
        )
        return run_check(self._current(), query)

    def apply_warnings(self, report: CheckReport, warnings: Sequence[Result] | None = None) -> CheckReport:
        """Write the patches of a check's results, or of some of them, to the working tree.

        Gives the report with `applied` set to their ranks. A patch whose lines have been edited since is left
        out, with a notice.
        """
        from ctxrepair.check.applying import apply_warnings

        return apply_warnings(self._current().repo, report, report.results if warnings is None else warnings)

    def prepare(self) -> None:
        """Do now what the next `check` would wait for. It is never required."""
        from ctxrepair.check.preparing import prepare_for_check

        project = self._current()
        prepare_for_check(project, project.snapshot("HEAD"))

    def _current(self) -> Project:
        """The project as it is now, with what the earlier calls left in memory."""
        project = open_project(self._path)
        if self._project:
            project.take_over_memory(self._project)
        project.unsaved = {path: text.encode(errors="replace") for path, text in self.unsaved.items()}
        self._project = project
        return project


def _as_list(names: Sequence[str]) -> list[str]:
    """A lone string would pass for a sequence of letters."""
    return [names] if isinstance(names, str) else list(names)
