"""The methods and declarations that use the targets which are declarations or files."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ctxrepair.feedback import notice
from ctxrepair.impact.lists.target_file import lines_with
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.index.index import Index
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.places import Place, whole_file
from ctxrepair.index.project import Project
from ctxrepair.index.targets import Targets
from ctxrepair.index.texts import Texts
from ctxrepair.store.arrays import among
from ctxrepair.syntax.outline import DeclarationKind

MOST_SOUGHT = 20  # declarations, and files; each costs reading the files that name it
MOST_FILES_NAMING = 50  # a file's name that more source files hold is an everyday word, such as `index.js`


class TargetUse(NamedTuple):
    target: Place
    reason: Reason
    certain: bool  # else only the name matches


class TargetUses(NamedTuple):
    """Of one file's targets, by the user's number in the index."""

    methods: dict[int, TargetUse]
    declarations: dict[int, TargetUse]


NO_USES = TargetUses({}, {})


def find_target_uses(project: Project, targets: Targets, texts: Texts) -> dict[str, TargetUses]:
    """By the targets' path. The ranker knows the callers of methods, so those are not looked for."""
    index = targets.index
    if len(targets.declarations) > MOST_SOUGHT:
        notice(f"following the uses of the first {MOST_SOUGHT} of {len(targets.declarations):,} declarations")
    declarations = targets.declarations[:MOST_SOUGHT]

    by_path: dict[str, TargetUses] = {}
    found = [
        *_of_declarations(project, index, declarations),
        *_of_files(project, index, targets.files, texts),
    ]
    for use in sorted(found, key=lambda use: not use.certain):
        assert use.reason.location
        uses = by_path.setdefault(use.target.path, TargetUses({}, {}))
        if (method := index.method_at(*use.reason.location)) is not None:
            uses.methods.setdefault(method, use)
        elif (declaration := index.declaration_at(*use.reason.location)) is not None:
            uses.declarations.setdefault(declaration, use)
    for number in declarations:
        for method, use in _overrides_of_members(index, number):
            by_path.setdefault(use.target.path, TargetUses({}, {})).methods.setdefault(method, use)
    return by_path


def are_certain(uses: Mapping[int, TargetUse], numbers: np.ndarray) -> np.ndarray:
    return np.array([number in uses and uses[number].certain for number in numbers.tolist()], bool)


def _of_declarations(project: Project, index: Index, declarations: list[int]) -> Iterator[TargetUse]:
    if not declarations:
        return
    from ctxrepair.index.uses.search import find_uses  # a method as the target needs no parser

    for use in find_uses(project, Targets(index, declarations=declarations), only_indexed=True).uses:
        kind = ReasonKind.REFERS_TO_TARGET if use.certain else ReasonKind.NAMES_TARGET
        yield TargetUse(use.target, Reason(kind, Location(use.place.path, use.line)), use.certain)


def _of_files(project: Project, index: Index, paths: list[str], texts: Texts) -> Iterator[TargetUse]:
    """The lines of indexed code that have a file's name."""
    if not paths:
        return
    mentions = read_mentions(project, index.snapshot)
    for target in map(whole_file, paths[:MOST_SOUGHT]):
        naming = [path for path in mentions.files_with(target.name) if path in index.file_numbers]
        if len(naming) > MOST_FILES_NAMING:
            continue
        texts.prepare(naming)
        for path in naming:
            for line in lines_with(target.name, texts.lines(path) or ()):
                yield TargetUse(
                    target, Reason(ReasonKind.MENTIONS, Location(path, line), (target.name,)), True
                )


def _overrides_of_members(index: Index, number: int) -> Iterator[tuple[int, TargetUse]]:
    """A subclass's methods depend on a type without naming it."""
    if index.declarations.kind[number] != DeclarationKind.TYPE:
        return
    target = index.declaration(number)
    members = np.array(index.methods_in(target.path), np.intp)
    members = members[
        (index.methods.line[members] >= target.line) & (index.methods.line[members] <= target.end_line)
    ]
    for row in np.flatnonzero(among(index.graph.overridden, members)):
        base = index.method(int(index.graph.overridden[row]))
        reason = Reason(ReasonKind.OVERRIDES_MEMBER, Location(base.path, base.line), (base.short,))
        yield int(index.graph.override[row]), TargetUse(target, reason, True)
