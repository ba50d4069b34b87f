"""A repository of the scratch copy's own, because builds ask Git for a version.

The user's `.git` is not copied: it is large, and names remotes, hooks and other working trees. The new one
borrows its objects as an alternate, from which Git never deletes, not even in `git gc`.
"""

import os
from contextlib import suppress

from ctxrepair.repo.git import Repository


def private_git_files(repo: Repository) -> dict[str, bytes]:
    """The contents of a `.git` folder with the same commits, refs and index, by relative path."""
    config = f"[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = {repo.object_format}\n"
    files = {
        "HEAD": (repo.head() or "ref: refs/heads/main").encode(),
        "config": config.encode(),
        "packed-refs": repo.git("show-ref", check=False),
        "objects/info/alternates": bytes(repo.common_dir / "objects") + b"\n",
        "refs/.keep": b"",  # Git insists on the folder
    }
    for source in (repo.git_dir / "index", repo.common_dir / "shallow", *repo.git_dir.glob("sharedindex.*")):
        with suppress(FileNotFoundError):
            files[source.name] = source.read_bytes()
    return files


def ignored_paths(repo: Repository) -> set[str]:
    """The absolute paths of ignored files. A folder stands for everything in it."""
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    listing = repo.git("-c", "core.fsmonitor=", "ls-files", *options, check=False)
    return {f"{repo.root}/{name.rstrip('/')}" for name in os.fsdecode(listing).split("\0")[:-1]}
