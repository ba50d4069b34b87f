"""What is going on in a repository besides the files."""

from ctxrepair.repo.git import Repository

MOST_UNPUSHED = 50

_MARKERS = {
    "MERGE_HEAD": "merge",
    "SQUASH_MSG": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


def operation_under_way(repo: Repository) -> str | None:
    """An operation that replays changes which were judged when they were first made."""
    found = next((name for marker, name in _MARKERS.items() if (repo.git_dir / marker).exists()), None)
    if not found and (repo.common_dir / "reftable").is_dir():  # there these two are not files
        return next(
            (_MARKERS[ref] for ref in ("CHERRY_PICK_HEAD", "REVERT_HEAD") if repo.find_commit(ref)), None
        )
    return found


def unpushed_commits(repo: Repository) -> list[str]:
    """Those on no remote branch. With no remote, those that the branch has and the trunk lacks."""
    refs = repo.git("for-each-ref", "--count=1", "--format=%(refname)", "refs/remotes").split()
    trunks = [ref for ref in ("refs/heads/main", "refs/heads/master") if not refs and repo.find_commit(ref)]
    if not refs and not trunks:
        return []
    options = ["--no-merges", f"--max-count={MOST_UNPUSHED}"]
    return repo.git("rev-list", *options, "HEAD", "--not", "--remotes", *trunks, "--").decode().split()
