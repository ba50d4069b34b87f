"""One view of a project's files: the working tree, the staged index or a commit."""

import os
import stat
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from ctxrepair.errors import CtxError
from ctxrepair.repo.attributes import Conversion, attributes_of, conversions, conversions_among
from ctxrepair.repo.blobs import MAX_FILE_BYTES, blob_id, read_blobs, size_limit
from ctxrepair.repo.git import Repository
from ctxrepair.repo.linguist import Labels, labels_among

Wanted = Callable[[str], object]  # a test of a path

REGULAR_FILE = "100"  # how the modes of files start; links and submodules have others

# In place of a blob id, a working file that cannot be read has this mark and then the reason.
_UNREAD = "!"
_TOO_LARGE = f"is over {MAX_FILE_BYTES >> 20} MiB"


@dataclass(frozen=True)
class Snapshot:
    repo: Repository
    blobs: dict[str, str]  # path -> blob id
    commit: str | None  # where its history starts
    unstored: dict[str, bytes | None] = field(default_factory=dict)  # contents that Git does not hold
    stored_as: dict[str, str] = field(default_factory=dict)  # Git's own ids of unedited, filtered files
    converted: dict[str, Conversion] | None = None  # of all its files, if they have been looked up
    languages: dict[str, str] = field(default_factory=dict)  # names, where the extension does not decide
    labels: dict[str, Labels] = field(default_factory=dict)  # of the files that have some
    unsaved: frozenset[str] = frozenset()  # files as an editor has them: too fleeting to be worth caching

    def read_many(self, paths: Iterable[str]) -> dict[str, bytes | None]:
        """An oversized or unreadable file gives None. One that a partial clone lacks is left out."""
        ids = {path: self.blobs[path] for path in paths}
        ids_by_limit: dict[int, set[str]] = {}
        for path, blob in ids.items():
            if blob not in self.unstored:
                ids_by_limit.setdefault(size_limit(path), set()).add(blob)
        found = dict(self.unstored)
        for limit, stored in sorted(ids_by_limit.items()):
            found |= read_blobs(self.repo, stored, limit)
        return {path: found[blob] for path, blob in ids.items() if blob in found}

    def read(self, path: str) -> bytes:
        """A file as Git stores it. On disk its line ends may differ (`core.autocrlf`)."""
        found = self.read_many([path])
        if path not in found:
            raise CtxError(f"this partial clone lacks {path}; check it out to fetch it")
        if (content := found[path]) is None:
            raise CtxError(f"{path} {why_unread(self.blobs[path])}; name a file that can be read")
        return content

    def conversions_of(self, paths: Collection[str]) -> dict[str, Conversion]:
        """Of those paths that have one."""
        if self.converted is None:
            return conversions(self.repo, paths)
        return {path: self.converted[path] for path in paths if path in self.converted}

    def only(self, paths: Iterable[str]) -> "Snapshot":
        """Some of its files, as little to send to another process."""
        blobs = {path: self.blobs[path] for path in paths}
        unstored = {blob: self.unstored[blob] for blob in blobs.values() if blob in self.unstored}
        languages = {path: self.languages[path] for path in blobs if path in self.languages}
        return Snapshot(self.repo, blobs, self.commit, unstored, languages=languages)

    def changed_paths(self, other: "Snapshot") -> list[str]:
        own, others = self.blobs | self.stored_as, other.blobs | other.stored_as
        return sorted({path for path, _ in own.items() ^ others.items()})


def at_commit(repo: Repository, commit: str | None) -> Snapshot:
    """With no commit, the empty project that comes before the first."""
    if not commit:
        return Snapshot(repo, {}, None)
    blobs = {}
    for entry in _entries(repo, "ls-tree", "-r", "--full-tree", commit):
        details, _, path = entry.partition("\t")
        if details.startswith(REGULAR_FILE):
            blobs[path] = details.rpartition(" ")[2]
    return Snapshot(repo, blobs, commit)


def staged(repo: Repository) -> Snapshot:
    """What a commit would record. Git itself reads the index, since a hook may be given a temporary one."""
    _require_working_tree(repo)
    blobs = {}
    for entry in _entries(repo, "ls-files", "--stage"):
        details, _, path = entry.partition("\t")
        mode, blob, stage = details.split(" ")
        if mode.startswith(REGULAR_FILE) and stage in "02":  # in a conflict, 2 is ours
            blobs[path] = blob
    return Snapshot(repo, blobs, repo.head())


def working_tree(repo: Repository, is_source: Wanted) -> Snapshot:
    """Tracked files, and untracked source that is not ignored. Most are as Git stores them, and not read."""
    _require_working_tree(repo)
    blobs, edited, outside_checkout = _list_working_files(repo, is_source)
    attributes = attributes_of(repo, blobs.keys() | edited)
    converted = conversions_among(attributes)
    # Of a file under a filter, Git may hold only a pointer or a cipher.
    filtered = {path for path, conversion in converted.items() if conversion.filter}
    filtered_data = {path for path in filtered if not is_source(path)}
    filtered -= filtered_data
    stored_as = {path: blobs[path] for path in filtered - edited}
    unstored: dict[str, bytes | None] = {}
    for path in edited | filtered:
        try:
            conversion = converted.get(path, Conversion())
            blobs[path], content = _read_working_file(repo, path, conversion, path in filtered_data)
            unstored[blobs[path]] = content
        except (FileNotFoundError, NotADirectoryError):
            if path not in outside_checkout:
                blobs.pop(path, None)
    return Snapshot(repo, blobs, repo.head(), unstored, stored_as, converted, labels=labels_among(attributes))


def with_unsaved(on_disk: Snapshot, buffers: Mapping[str, bytes], is_source: Wanted) -> Snapshot:
    """The working tree as it will be once an editor has saved these contents."""
    if not buffers:
        return on_disk
    repo = on_disk.repo
    created = [path for path in buffers if path not in on_disk.blobs and is_source(path)]
    listed = on_disk.blobs.keys() & buffers.keys() | set(created) - _ignored(repo, created)
    blobs, unstored = dict(on_disk.blobs), dict(on_disk.unstored)
    for path in listed:
        if len(buffers[path]) > size_limit(path):
            blobs[path], content = _UNREAD + _TOO_LARGE, None
        else:
            blobs[path], content = blob_id(repo, buffers[path]), buffers[path]
        unstored[blobs[path]] = content
    stored_as = {path: blob for path, blob in on_disk.stored_as.items() if path not in listed}
    return replace(on_disk, blobs=blobs, unstored=unstored, stored_as=stored_as, unsaved=frozenset(listed))


def _ignored(repo: Repository, paths: list[str]) -> set[str]:
    if not paths:
        return set()
    # The dot keeps a name that starts with a colon from being read as a pathspec's magic.
    question = os.fsencode("".join(f"./{path}\0" for path in paths))
    listing = os.fsdecode(repo.git("check-ignore", "-z", "--stdin", stdin=question, check=False))
    return {path.removeprefix("./") for path in listing.split("\0")}


def _list_working_files(repo: Repository, is_source: Wanted) -> tuple[dict[str, str], set[str], set[str]]:
    """The index's blob ids, the files that may differ from them, and those left out of a sparse checkout."""
    blobs, edited, outside_checkout = {}, set(), set()
    for entry in _entries(repo, "ls-files", "-v", "--stage", "--modified", "--others", "--exclude-standard"):
        tag, details, path = entry[0], "", entry[2:]
        if tag != "?":  # an untracked file has no details
            details, _, path = path.partition("\t")
        elif not is_source(path):
            continue
        if details.startswith(REGULAR_FILE):
            blobs[path] = details.split(" ")[1]
        if tag != "H":  # modified, untracked, in conflict, or one that Git was told not to look at
            edited.add(path)
        if tag in "Ss":
            outside_checkout.add(path)
    return blobs, edited, outside_checkout


def why_unread(blob: str) -> str:
    """For a file whose content is None. It completes the sentence "PATH ..."."""
    return blob.removeprefix(_UNREAD) if blob.startswith(_UNREAD) else _TOO_LARGE


def _read_working_file(
    repo: Repository, path: str, conversion: Conversion, is_filtered_data: bool
) -> tuple[str, bytes | None]:
    """Its id and its content, in the encoding in which Git would store it."""
    place, encoding = f"{repo.root}/{path}", conversion.encoding
    try:
        status = os.lstat(place)
        if not stat.S_ISREG(status.st_mode):  # a link's target is listed under its own name
            raise FileNotFoundError(place)
        if status.st_size > size_limit(path):
            return _UNREAD + _TOO_LARGE, None
        if is_filtered_data:
            return f"{_UNREAD}is data under the Git filter '{conversion.filter}'", None
        with open(place, "rb") as stream:  # noqa: PTH123
            content = stream.read()
        if encoding:
            content = content.decode(encoding).removeprefix("\ufeff").encode()
    except (FileNotFoundError, NotADirectoryError):
        raise
    except OSError as error:
        return f"{_UNREAD}cannot be opened ({error.strerror})", None
    except (UnicodeError, LookupError):
        return f"{_UNREAD}cannot be read as {encoding}, its working-tree-encoding", None
    return blob_id(repo, content), content


def _entries(repo: Repository, command: str, *args: str) -> list[str]:
    return os.fsdecode(repo.git(command, "-z", *args)).split("\0")[:-1]


def _require_working_tree(repo: Repository) -> None:
    if repo.root is None:
        raise CtxError("there is no working tree here; name a commit, as in `--rev HEAD`")
