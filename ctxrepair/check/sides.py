"""Which change the check judges: the snapshots before and after it, and the edits between them."""

from dataclasses import dataclass

from ctxrepair.errors import CtxError
from ctxrepair.index.changes import Edit, edits_between
from ctxrepair.index.project import Project
from ctxrepair.repo.committing import is_amend
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.state import Replay, staged_replay
from ctxrepair.syntax.roles import says_generated

MOST_FILES = 100  # with edited methods; the rest of such a sweep is not even compared


@dataclass(frozen=True)
class Sides:
    old: Snapshot
    new: Snapshot
    replay: Replay | None = None
    amended_merge: Snapshot | None = None


def find_sides(project: Project, since: str | None, commit: str | None, until: str = "HEAD") -> Sides:
    """With neither `since` nor `commit`, the commit that the staged change will make."""
    repo = project.repo
    if since is not None and commit is not None:
        raise CtxError("--since cannot go with --commit; give only one of them")
    if since is not None:
        tip = repo.commit(until)
        return Sides(project.at_commit(repo.merge_base(since, tip)), project.at_commit(tip))
    if commit is not None:
        tip = repo.commit(commit)
        replay = Replay("merge") if repo.find_commit(f"{tip}^2") else None
        return Sides(project.at_commit(repo.parent(tip)), project.at_commit(tip), replay)
    staged = project.staged()
    replay = staged_replay(repo, project.shows)
    if not is_amend(repo):
        return Sides(project.at_commit(staged.commit), staged, replay)
    merge = project.at_commit(staged.commit) if repo.find_commit("HEAD^2") else None
    return Sides(project.at_commit(repo.parent("HEAD")), staged, replay, merge)


def own_edits(project: Project, old: Snapshot, new: Snapshot) -> list[Edit] | None:
    """The edits to code that results may come from; None if too many files have some."""
    in_both = set(old.blobs.values()) & set(new.blobs.values())

    def only_moved(path: str) -> bool:
        return (path in old.blobs) != (path in new.blobs) and (
            old.blobs.get(path) or new.blobs[path]
        ) in in_both

    paths = [path for path in old.changed_paths(new) if project.shows(path) and not only_moved(path)]
    if len(paths) <= MOST_FILES:
        return _edits_in(project, old, new, set(paths))
    # A new licence header or a formatter touches every file, and edits no method.
    edited: set[str] = set()
    for start in range(0, len(paths), MOST_FILES):
        for edit in _edits_in(project, old, new, set(paths[start : start + MOST_FILES])):
            edited |= {edit.old_path, edit.path}
        if len(edited) > MOST_FILES:
            return None
    return _edits_in(project, old, new, edited)  # together, as a method may have moved between batches


def _edits_in(project: Project, old: Snapshot, new: Snapshot, paths: set[str]) -> list[Edit]:
    included = project.settings.include
    return [
        edit
        for edit in edits_between(old, new, paths.__contains__)
        if (version := edit.new or edit.old)
        and ("tests" in included or not version.method.is_test)
        and ("generated" in included or not says_generated(version.outline.parsed.code))
    ]
