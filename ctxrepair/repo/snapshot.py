"""One view of a project's files: the working tree, the staged index or a commit."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.repo.blobs import MAX_FILE_BYTES, read_blobs
from ctxrepair.repo.git import Repository

Wanted = Callable[[str], object]  # which paths to list

REGULAR_FILE = "100"  # how the modes of files start; links and submodules have others
OVERSIZED = "oversized"  # in place of the blob id of a working file too large to read


@dataclass(frozen=True)
class Snapshot:
    repo: Repository
    blobs: dict[str, str]  # path -> blob id
    commit: str | None  # where its history starts
    unstored: dict[str, bytes | None] = field(default_factory=dict)  # contents that Git does not hold

    def read_many(self, paths: Iterable[str]) -> dict[str, bytes | None]:
        """An oversized file gives None. One that a partial clone lacks is left out."""
        ids = {path: self.blobs[path] for path in paths}
        found = read_blobs(self.repo, set(ids.values()) - self.unstored.keys()) | self.unstored
        return {path: found[blob] for path, blob in ids.items() if blob in found}

    def read(self, path: str) -> bytes:
        """A file as Git stores it. On disk its line ends may differ (`core.autocrlf`)."""
        found = self.read_many([path])
        if path not in found:
            raise CtxError(f"this partial clone lacks {path}; check it out to fetch it")
        if (content := found[path]) is None:
            raise CtxError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MiB; name a smaller file")
        return content

    def changed_paths(self, other: "Snapshot") -> list[str]:
        return sorted({path for path, _ in self.blobs.items() ^ other.blobs.items()})


def at_commit(repo: Repository, commit: str | None, wanted: Wanted) -> Snapshot:
    """With no commit, the empty project that comes before the first."""
    blobs = {}
    for entry in _entries(repo, "ls-tree", "-r", "--full-tree", commit) if commit else ():
        details, _, path = entry.partition("\t")
        if details.startswith(REGULAR_FILE) and wanted(path):
            blobs[path] = details.rpartition(" ")[2]
    return Snapshot(repo, blobs, commit)


def staged(repo: Repository, wanted: Wanted) -> Snapshot:
    """What a commit would record. Git itself reads the index, since a hook may be given a temporary one."""
    _require_working_tree(repo)
    blobs = {}
    for entry in _entries(repo, "ls-files", "--stage"):
        details, _, path = entry.partition("\t")
        mode, blob, stage = details.split(" ")
        if mode.startswith(REGULAR_FILE) and stage in "02" and wanted(path):  # in a conflict, 2 is ours
            blobs[path] = blob
    return Snapshot(repo, blobs, repo.head())


def working_tree(repo: Repository, wanted: Wanted) -> Snapshot:
    """Tracked and untracked files, but not ignored ones. Only those that differ from the index are read."""
    _require_working_tree(repo)
    blobs, on_disk, outside_checkout = {}, set(), set()
    for entry in _entries(repo, "ls-files", "-v", "--stage", "--modified", "--others", "--exclude-standard"):
        tag = entry[0]
        details, _, path = ("", "", entry[2:]) if tag == "?" else entry[2:].partition("\t")
        if not wanted(path):
            continue
        if details.startswith(REGULAR_FILE):
            blobs[path] = details.split(" ")[1]
        if tag != "H":  # modified, untracked, in conflict, or one that Git was told not to look at
            on_disk.add(path)
        if tag in "Ss":
            outside_checkout.add(path)

    unstored: dict[str, bytes | None] = {}
    for path in on_disk:
        try:
            content = _read_regular_file(f"{repo.root}/{path}")
        except OSError as error:
            if not isinstance(error, FileNotFoundError | NotADirectoryError):
                notice(f"skipped {path}: {error.strerror}")
            if path not in outside_checkout:
                blobs.pop(path, None)
        else:
            blobs[path] = OVERSIZED if content is None else _blob_id(repo, content)
            unstored[blobs[path]] = content
    return Snapshot(repo, blobs, repo.head(), unstored)


def _blob_id(repo: Repository, content: bytes) -> str:
    return hashlib.new(repo.object_format, b"blob %d\0%b" % (len(content), content)).hexdigest()


def _read_regular_file(path: str) -> bytes | None:
    status = os.lstat(path)
    if not stat.S_ISREG(status.st_mode):  # a link's target is listed under its own name
        raise FileNotFoundError(path)
    if status.st_size > MAX_FILE_BYTES:
        return None
    with open(path, "rb") as stream:  # noqa: PTH123
        return stream.read()


def _entries(repo: Repository, command: str, *args: str) -> list[str]:
    return os.fsdecode(repo.git(command, "-z", *args)).split("\0")[:-1]


def _require_working_tree(repo: Repository) -> None:
    if repo.root is None:
        raise CtxError("there is no working tree here; name a commit, as in `--rev HEAD`")
