"""Which change the check judges: the snapshots before and after it, and the edits between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ctxrepair.batches import batches
from ctxrepair.errors import CtxError
from ctxrepair.index.changes import Edit, edits_between
from ctxrepair.index.project import Project
from ctxrepair.repo.committing import is_amend
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.state import Replay, staged_replay
from ctxrepair.syntax.compare import Version
from ctxrepair.syntax.roles import says_generated

# These are choices. Beyond them a commit is a sweep or an import, whose author three names will not help.
MOST_MODIFIED = 20  # methods
MOST_EDITS = 100  # methods that are modified, added or removed
MOST_FILES = 100  # with edited methods; the rest of such a sweep is not even compared


@dataclass(frozen=True)
class Sides:
    old: Snapshot
    new: Snapshot
    staged: bool = False  # the change is not a commit yet
    replay: Replay | None = None  # the merge, cherry-pick or the like that made the change
    amended_merge: Snapshot | None = None  # the merge commit that the change amends


def find_sides(project: Project, since: str | None, commit: str | None, until: str = "HEAD") -> Sides:
    """With neither `since` nor `commit`, those of the commit that the staged change will make."""
    if since is not None and commit is not None:
        raise CtxError("--since cannot go with --commit; give only one of them")
    if since is not None:
        return _sides_of_branch(project, since, until)
    if commit is not None:
        return _sides_of_commit(project, commit)
    return _sides_of_staged(project)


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


def _sides_of_branch(project: Project, since: str, until: str) -> Sides:
    tip = project.repo.commit(until)
    base = project.repo.merge_base(since, tip)
    return Sides(project.at_commit(base), project.at_commit(tip))


def _sides_of_commit(project: Project, revision: str) -> Sides:
    repo = project.repo
    commit = repo.commit(revision)
    replay = None
    if repo.find_commit(f"{commit}^2"):
        replay = Replay("merge")
    return Sides(project.at_commit(repo.parent(commit)), project.at_commit(commit), replay=replay)


def _sides_of_staged(project: Project) -> Sides:
    repo = project.repo
    staged = project.staged()
    replay = staged_replay(repo, project.shows)
    if not is_amend(repo):
        return Sides(project.at_commit(staged.commit), staged, staged=True, replay=replay)

    amended_merge = None
    if repo.find_commit("HEAD^2"):
        amended_merge = project.at_commit(staged.commit)
    parent = project.at_commit(repo.parent("HEAD"))
    return Sides(parent, staged, staged=True, replay=replay, amended_merge=amended_merge)


def _paths_to_compare(project: Project, old: Snapshot, new: Snapshot) -> list[str]:
    """The changed files that results may come from, but for those that were only moved or copied."""
    blobs_in_both = set(old.blobs.values()) & set(new.blobs.values())
    paths = []
    for path in old.changed_paths(new):
        came_or_went = (path in old.blobs) != (path in new.blobs)
        blob = old.blobs.get(path) or new.blobs[path]
        only_moved = came_or_went and blob in blobs_in_both
        if project.shows(path) and not only_moved:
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
        if "generated" not in included and says_generated(version.outline.parsed.code):
            continue
        edits.append(edit)
    return edits
