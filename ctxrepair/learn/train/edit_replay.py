"""Replaying a past fix as the bug that its author met, with only the project of its parent commit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.declarations import Declaration
from ctxrepair.fix.members.edits.context.recent import RecentHunk
from ctxrepair.fix.members.edits.context.search import ProjectContext, ProjectSearch
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.engine import TRIVIAL_LINE
from ctxrepair.index.project import Project
from ctxrepair.learn.mining.fixes import MinedFix
from ctxrepair.learn.train.edit_cache import cached_list
from ctxrepair.learn.train.edit_examples import FOLDS, ChosenFix, lot_of
from ctxrepair.store.cache import digest
from ctxrepair.syntax.language import Parameter
from ctxrepair.syntax.lexer import Tokens, lex
from ctxrepair.text import Unreadable

# One fix in so many is also shown without its project, and as one of three lines.
ALSO_ALONE = 6
ALSO_WIDER = 18


class EditsExample(NamedTuple):
    fold: int
    context: BugContext
    answer: Tokens  # the candidate that was committed


@dataclass(frozen=True)
class _Surroundings:
    """A `ProjectContext` that can be cached. It is slow to gather, and no other repository affects it."""

    context: ProjectContext

    def to_record(self) -> tuple[Any, ...]:
        context = self.context
        declarations = []
        for owner, name, parameters, written_type in context.declarations:
            plain_parameters = None if parameters is None else list(map(tuple, parameters))
            declarations.append((owner, name, plain_parameters, written_type))
        changes = list(map(tuple, context.changes))
        return context.passages, context.uses, declarations, context.supertypes, context.spellings, changes

    @classmethod
    def from_record(cls, record: tuple[Any, ...]) -> "_Surroundings":
        passages, uses, plain_declarations, supertypes, spellings, plain_changes = record
        declarations = []
        for owner, name, plain_parameters, written_type in plain_declarations:
            parameters = None if plain_parameters is None else tuple(map(Parameter._make, plain_parameters))
            declarations.append(Declaration(owner, name, parameters, written_type))
        changes = list(map(RecentHunk._make, plain_changes))
        return cls(ProjectContext(passages, uses, declarations, supertypes, spellings, changes))


def replay(project: Project, chosen: Iterable[ChosenFix]) -> Iterator[EditsExample]:
    """Those of the fixes that lie within a method."""
    project_search = ProjectSearch(project)

    def search(commit: str, site: BugSite) -> list[_Surroundings]:
        return [_Surroundings(project_search.search(project.at_commit(commit), site))]

    for _, fold, fix in chosen:
        try:
            site = BugSite(fix.bug(project.repo))
        except Unreadable:
            continue
        if not site.method:
            continue
        answer = lex(site.language, fix.replacement(site.bug))
        key = digest(fix, project.settings.history, project.settings.exclude)
        (surroundings,) = cached_list(project, _Surroundings, key, partial(search, fix.parent, site))
        yield EditsExample(fold, BugContext(site, surroundings.context), answer)

        lot = lot_of(fix) // FOLDS
        if lot % ALSO_ALONE == 0:
            yield EditsExample(fold, _alone(site), answer)
        if site.bug.insert or (fix.one_line and lot % ALSO_WIDER == 1):
            for pointed_at, its_answer in _as_a_user_points(site, fix):
                yield EditsExample(fold, BugContext(pointed_at, surroundings.context), its_answer)


def _as_a_user_points(site: BugSite, fix: MinedFix) -> Iterator[tuple[BugSite, Tokens]]:
    """People name the line that a missing guard should protect, or a range of which one line is wrong."""
    bug = site.bug
    if not site.method or not site.method.line < bug.line < site.method.end_line - 1:
        return
    line_above, line_below = bug.lines[bug.line - 2], bug.lines[bug.end_line]
    if bug.insert:
        pointed_at = replace(bug, line=bug.end_line + 1, end_line=bug.end_line + 1, insert=False)
        replacement = (*fix.new, line_below)
    else:
        pointed_at = replace(bug, line=bug.line - 1, end_line=bug.end_line + 1)
        replacement = (line_above, *fix.new, line_below)
    if len(lex(site.language, [line_below])) > TRIVIAL_LINE:
        yield BugSite(pointed_at, site.outline), lex(site.language, replacement)


def _alone(site: BugSite) -> BugContext:
    """The same bug as a young project would have it: its method has no siblings, other files or history."""
    bug = site.bug
    lines = list(bug.lines)
    for method in site.outline.methods:
        is_elsewhere = method.end_line < bug.line or method.line > bug.end_line
        if is_elsewhere and not method.scope.method:
            for row in range(method.line - 1, min(method.end_line, len(lines))):
                lines[row] = ""
    return BugContext(BugSite(replace(bug, lines=tuple(lines))), ProjectContext())
