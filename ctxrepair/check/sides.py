"""Which change the check judges: the snapshots before and after it, and the edits between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ctxrepair.batches import batches
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.index.changes import Edit, edits_between
from ctxrepair.index.project import Project
from ctxrepair.repo.committing import is_amend
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.state import Replay, staged_replay
from ctxrepair.syntax.compare import Version

# These are choices. Beyond them a commit is a sweep or an import, whose author three names will not help.
MOST_MODIFIED = 20  # methods
MOST_EDITS = 100  # methods that are modified, added or removed
MOST_FILES = 100  # with edited methods; the rest of such a sweep is not even compared


@dataclass(frozen=True)
class Sides:
    old: Snapshot
    new: Snapshot
    uncommitted: bool = False
    replay: Replay | None = None  # the merge, cherry-pick or the like that made the change


def find_sides(
    project: Project, since: str | None, commit: str | None, worktree: bool = False, until: str = "HEAD"
) -> Sides:
    """With none of `since`, `commit` and `worktree`, those of the commit that the staged change will make."""
    if commit is not None and (since is not None or worktree):
        other = "--worktree" if since is None else "--since"
        raise CtxError(f"{other} cannot go with --commit; give only one of them")
    if commit is not None:
        return _sides_of_commit(project, commit)
    if since is not None:
        return _sides_of_branch(project, since, until, worktree)
    return _sides_of_uncommitted(project, project.snapshot() if worktree else project.staged())


def own_edits(project: Project, old: Snapshot, new: Snapshot) -> list[Edit] | None:
    """The edits to code that results may come from; None if too many files have some."""
    paths = _paths_to_compare(project, old, new)
    if len(paths) <= MOST_FILES:
        return _edits_in(project, old, new, set(paths))

    # A new licence header or a formatter touches every file, and edits no method.
    edited_paths: set[str] = set()
    for batch in batches(paths, MOST_FILES):
        for edit in _edits_in(project, old, new, set(batch)):
            edited_paths |= {edit.old_path, edit.path}
        if len(edited_paths) > MOST_FILES:
            return None
    return _edits_in(project, old, new, edited_paths)  # together, as a method may have moved between batches


def is_bulk(edits: Sequence[Edit]) -> bool:
    modified = [edit for edit in edits if edit.modifies]
    return len(edits) > MOST_EDITS or len(modified) > MOST_MODIFIED


def latest_version(edit: Edit) -> Version:
    """The method after the edit, or before it if the edit removed it."""
    version = edit.new or edit.old
    assert version
    return version


def only_moved(old: Snapshot, new: Snapshot) -> set[str]:
    """The files that came or went, while the other side has their content under another name."""
    blobs_in_both = set(old.blobs.values()) & set(new.blobs.values())
    came_or_went = old.blobs.keys() ^ new.blobs.keys()
    return {path for path in came_or_went if (old.blobs.get(path) or new.blobs[path]) in blobs_in_both}


def _sides_of_branch(project: Project, since: str, until: str, worktree: bool) -> Sides:
    tip = project.repo.commit(until)
    base = project.at_commit(project.repo.merge_base(since, tip))
    return Sides(base, project.snapshot() if worktree else project.at_commit(tip))


def _sides_of_commit(project: Project, revision: str) -> Sides:
    repo = project.repo
    commit = repo.commit(revision)
    if repo.shallow and not repo.parent(commit):
        notice(f"this shallow clone has no parent of {revision}, so all its files count as new")
    replay = None
    if merged := repo.find_commit(f"{commit}^2"):
        replay = Replay("merge", origin=merged)
    return Sides(project.at_commit(repo.parent(commit)), project.at_commit(commit), replay=replay)


def _sides_of_uncommitted(project: Project, new: Snapshot) -> Sides:
    repo = project.repo
    replay = staged_replay(repo, lambda path: project.shows_in(new, path))
    base = new.commit
    # Against its first parent an amended merge would hold all that was merged, which has been judged before.
    if is_amend(repo) and not repo.find_commit("HEAD^2"):
        base = repo.parent("HEAD")
    return Sides(project.at_commit(base), new, uncommitted=True, replay=replay)


def _paths_to_compare(project: Project, old: Snapshot, new: Snapshot) -> list[str]:
    """The changed files that results may come from, but for those that were only moved or copied."""
    moved = only_moved(old, new)
    paths = []
    for path in old.changed_paths(new):
        if path not in moved and project.shows_in(new if path in new.blobs else old, path):
            paths.append(path)
    return paths


def _edits_in(project: Project, old: Snapshot, new: Snapshot, paths: set[str]) -> list[Edit]:
    """Without the tests and the generated code that a path does not give away."""
    included = project.settings.include
    edits = []
    for edit in edits_between(old, new, lambda path: path in paths):
        version = latest_version(edit)
        if "tests" not in included and version.method.is_test:
            continue
        if project.hides_as_generated(new if edit.new else old, edit.path, version.outline.parsed.code):
            continue
        edits.append(edit)
    return edits
