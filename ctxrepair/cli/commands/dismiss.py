"""`git ctx dismiss`."""

import re
from collections.abc import Iterator

import click

from ctxrepair.check import dismissals
from ctxrepair.check.identities import LINE_NAME, line_name
from ctxrepair.cli.commands.completion import complete_target
from ctxrepair.errors import CtxError
from ctxrepair.feedback import printable
from ctxrepair.index.project import Project, open_project
from ctxrepair.index.targets import resolve_targets
from ctxrepair.index.texts import Texts
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.state import trunk_behind_head

_WITH_LINE = re.compile(r"(?P<path>.+):(?P<line>\d{1,9})", re.DOTALL)


@click.command()
@click.argument("first", metavar="TARGET", shell_complete=complete_target)
@click.argument("second", metavar="TARGET", shell_complete=complete_target)
@click.option("--rev", metavar="REV", help="A commit that still has what the change removed.")
def command(first: str, second: str, rev: str | None) -> None:
    """Stop `check` from bringing up a pair: what changed, and the place that it warns of.

    Each is a method, a declaration, PATH:LINE or a whole file. The pair goes into .ctx-dismissed, which the
    team can commit. Delete its line to undo this.
    """
    project = open_project()
    pair = dismissals.pair_of(_lasting_name(project, first, rev), _lasting_name(project, second, rev))
    names = printable(dismissals.line_of(pair))
    if dismissals.dismiss(project.repo, pair):
        click.echo(f"Dismissed {names}. Commit {dismissals.FILE} to share this.")
    else:
        click.echo(f"{names} was dismissed already.")


def _lasting_name(project: Project, given: str, rev: str | None) -> str:
    """The change may have removed the target, so earlier versions are searched too."""
    problems = []
    for snapshot in _versions(project, rev):
        try:
            return _name_in(project, snapshot, given)
        except CtxError as problem:
            problems.append(problem)
    raise problems[0]


def _versions(project: Project, rev: str | None) -> Iterator[Snapshot]:
    repo = project.repo
    chosen = repo.commit(rev) if rev is not None else None
    yield project.snapshot()
    yield project.snapshot("HEAD")
    yield project.at_commit(chosen or repo.parent("HEAD"))
    if trunk := trunk_behind_head(repo):
        yield project.at_commit(repo.merge_base(trunk, "HEAD"))


def _name_in(project: Project, snapshot: Snapshot, given: str) -> str:
    if path := _path_in(snapshot, given):
        return path
    if (found := LINE_NAME.fullmatch(given)) and (path := _path_in(snapshot, found["path"])):
        return path + given.removeprefix(found["path"])
    if (found := _WITH_LINE.fullmatch(given)) and (path := _path_in(snapshot, found["path"])):
        return _name_at(project, snapshot, path, int(found["line"]))

    places = resolve_targets(project, snapshot, [given]).places()
    # Overloads have one name, and so count as one method.
    names = sorted({dismissals.without_parameters(place.symbol) for place in places})
    if len(names) > 1:
        raise CtxError(f"'{given}' is {len(names)} methods or declarations; name one, such as {names[0]}")
    return names[0]


def _path_in(snapshot: Snapshot, given: str) -> str | None:
    """Warnings name files from the root, and with escapes for what a terminal would obey."""
    try:
        from_here = snapshot.repo.relative_path(given)
    except CtxError:
        from_here = given
    for path in (from_here, given):
        if path in snapshot.blobs:
            return path
    if "\\" in given:
        return {printable(path): path for path in snapshot.blobs}.get(given)
    return None


def _name_at(project: Project, snapshot: Snapshot, path: str, line: int) -> str:
    """That of the method or the declaration there, or else the line's own."""
    lines = Texts(snapshot).lines(path) or ()
    if not 1 <= line <= len(lines):
        raise CtxError(f"{snapshot.repo.shown_path(path)} has no line {line}; give one that it has")
    place = project.index(snapshot).place_at(path, line)
    return place.symbol if place.is_named else line_name(path, lines[line - 1])
