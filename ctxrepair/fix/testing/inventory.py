"""What a scratch copy holds: the working tree, and whatever else of the user's its links lead to.

Everything is listed by its real, absolute path. A copy puts it at that same path below a folder of its own,
so a link to a parent or a neighbour of the tree has a harmless place to lead to.
"""

# Paths are strings here: a tree may hold a million of them, and pathlib is several times slower.
# ruff: noqa: PTH110, PTH111, PTH112, PTH115, PTH117, PTH118, PTH120, PTH208

import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural
from ctxrepair.fix.testing.history import ignored_paths, private_git_files
from ctxrepair.repo.git import Repository, open_repository

# Past either of these, copying takes long enough to be announced.
LARGE_BYTES = 500 * 10**6
LARGE_COUNT = 100_000
ROOM_IN_A_PATH = 300  # bytes for the copy's own folder name and one more file name

ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
# Installed software is not the user's work, and seldom runs from another place.
SYSTEM_PATH = re.compile(
    r"/(usr/(local/)?)?(s?bin|lib|lib32|lib64|libexec|include|share|Cellar)(/|$)"
    r"|/(nix/store|opt/homebrew|System|proc|sys)(/|$)"
)
INTERPRETER = re.compile(r"(?P<environment>.*)/bin/(python|pypy|graalpy)[\d.t]*", re.DOTALL)
STREAMS = ("/dev/stdin", "/dev/stdout", "/dev/stderr")  # each process has its own


@dataclass(frozen=True, slots=True)
class Folder:
    pass


@dataclass(frozen=True, slots=True)
class File:
    size: int
    generated: bool  # by a build or an installer, which may have written the tree's path into it


@dataclass(frozen=True, slots=True)
class NewFile:
    content: bytes


@dataclass(frozen=True, slots=True)
class Link:
    target: str
    leaves_copy: bool = False


Entry = Folder | File | NewFile | Link


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def shared_paths(repo: Repository, given: Iterable[str], configured: Iterable[str]) -> list[str]:
    """The real paths of `--share` and `ctx.share`. A setting may name what only some repositories have."""
    assert repo.root
    wanted = {}
    for name in configured:
        wanted[name] = repo.root / os.path.expanduser(name)
    for name in given:
        wanted[name] = repo.cwd / os.path.expanduser(name)
        if not os.path.exists(wanted[name]):
            raise CtxError(f"there is no {name} to share; give --share a folder, such as node_modules")
    shared = []
    for name, path in wanted.items():
        real = os.path.realpath(path)
        holds_the_work = is_within(str(repo.root), real) or is_within(str(repo.cwd), real)
        if holds_the_work or is_within(real, str(repo.common_dir)) or ".git" in path.parts:
            raise CtxError(
                f"{name} cannot be shared, because the tests would run in your own repository; "
                "name a folder such as node_modules"
            )
        shared.append(real)
    return shared


class Inventory:
    def __init__(
        self, repo: Repository, shared: list[str], scratch: Path, check_time: Callable[[], None]
    ) -> None:
        self.repo = repo
        self.root = str(repo.root)
        self.shared = shared
        self.entries: dict[str, Entry] = {}  # a folder comes before what it holds
        self.tops = [self.root]  # what is copied whole: the tree, and the targets of links that leave it
        self.newest = 0.0  # the latest change to any file
        self._scratch = str(scratch)
        self._longest = os.pathconf(scratch, "PC_PATH_MAX") - len(bytes(scratch)) - ROOM_IN_A_PATH
        self._ignored: set[str] = set()
        self._listed: set[str] = set()
        self._left_out: list[str] = []
        self._pending = [(self.root, False)]  # a stack, since a tree may be deeper than Python's recursion
        self._add_folders(self.root)
        self._add_repository(repo)
        while self._pending:
            check_time()
            self._add(*self._pending.pop())
        self.size = sum(entry.size for entry in self.entries.values() if isinstance(entry, File))

    def covers(self, path: str) -> bool:
        return any(is_within(path, top) for top in self.tops)

    def announce(self) -> None:
        """Say what will be slow to copy, and what will be missing."""
        if self._left_out:
            first = self.repo.shown_path(self._left_out[0])[:100]
            count = plural(len(self._left_out), "path")
            notice(f"the scratch copy leaves out {count} too deep or not yours to read, such as {first}")
        if self.size > LARGE_BYTES or len(self.entries) > LARGE_COUNT:
            amount = f"{self.size / 10**6:,.0f} MB in {plural(len(self.entries), 'file')}"
            notice(
                f"copying {amount} for the tests, most of it in {self._heaviest()}; "
                "--share PATH links a folder instead, but lets the tests change it"
            )

    def _heaviest(self) -> str:
        weights: Counter[str] = Counter()
        for path, entry in self.entries.items():
            if not isinstance(entry, File):
                continue
            if is_within(path, self.root):
                top = os.path.join(self.root, path[len(self.root) + 1 :].partition("/")[0])
            else:
                top = next(top for top in self.tops if is_within(path, top))
            weights[top] += entry.size + LARGE_BYTES // LARGE_COUNT
        return self.repo.shown_path(weights.most_common(1)[0][0]) if weights else "."

    def _add(self, path: str, generated: bool) -> None:
        if path in self._listed or path == self._scratch:
            return
        self._listed.add(path)
        generated = generated or path in self._ignored
        try:
            status = os.lstat(path)
            if path in self.shared:
                self.entries[path] = Link(path, leaves_copy=True)
            elif stat.S_ISLNK(status.st_mode):
                self.entries[path] = self._link(path, generated)
            elif stat.S_ISDIR(status.st_mode):
                self._add_folder(path, generated)
            elif not stat.S_ISREG(status.st_mode):
                pass  # a pipe, a socket or a device leads to something that no copy can hold
            elif os.access(path, os.R_OK):
                self.entries[path] = File(status.st_size, generated)
                self.newest = max(self.newest, status.st_mtime)
            else:
                self._left_out.append(path)
        except (FileNotFoundError, NotADirectoryError):
            pass  # deleted meanwhile
        except PermissionError:
            self._left_out.append(path)

    def _add_folder(self, path: str, generated: bool) -> None:
        if len(os.fsencode(path)) > self._longest:
            self._left_out.append(path)
            return
        names = set(os.listdir(path))
        self.entries[path] = Folder()
        if ".git" in names and path != self.root:
            self._add_nested_repository(path)
        if not names.isdisjoint(ENVIRONMENT_MARKS) or path.endswith("/node_modules"):
            generated = True
        names.discard(".git")
        # Stale bytecode could hide a fix, but without that of installed packages every run is slow.
        if "/lib/python" not in path or not generated:
            names.discard("__pycache__")
        for name in names:
            self._pending.append((os.path.join(path, name), generated))

    def _add_folders(self, path: str) -> None:
        """A folder and those above it, without their contents."""
        for folder in [*reversed(Path(path).parents), Path(path)]:
            self.entries.setdefault(str(folder), Folder())

    def _add_nested_repository(self, path: str) -> None:
        try:
            nested = open_repository(path)
        except CtxError:
            return  # Git cannot use this `.git` in the original either
        if str(nested.root) == path:
            self._add_repository(nested)

    def _add_repository(self, repo: Repository) -> None:
        self._ignored |= ignored_paths(repo)
        for name, content in private_git_files(repo).items():
            path = f"{repo.root}/.git/{name}"
            self._add_folders(os.path.dirname(path))
            self.entries[path] = NewFile(content)

    def _link(self, path: str, generated: bool) -> Link:
        """Straight to the final target, so that no step on the way is a path of the user's."""
        text = os.readlink(path)
        target = os.path.realpath(path)
        if text in STREAMS:
            return Link(text, leaves_copy=True)
        for git_dir in (str(self.repo.git_dir), str(self.repo.common_dir)):
            if is_within(target, git_dir):
                return Link(f"{self.root}/.git{target.removeprefix(git_dir)}")
        if not is_within(target, self.root) and not is_within(self.root, target):
            if self._stays_outside(path, target):
                return Link(target, leaves_copy=True)
            self._add_outside(target, generated)
        return Link(target if os.path.isabs(text) else os.path.relpath(target, os.path.dirname(path)))

    def _stays_outside(self, link: str, target: str) -> bool:
        if any(is_within(target, shared) for shared in self.shared):
            return True
        if SYSTEM_PATH.match(target) and not SYSTEM_PATH.match(self.root):
            return True
        if target.startswith("/dev/") and Path(target).is_char_device():
            return True
        interpreter = INTERPRETER.fullmatch(link)
        return interpreter is not None and os.path.exists(f"{interpreter['environment']}/pyvenv.cfg")

    def _add_outside(self, target: str, generated: bool) -> None:
        folder = os.path.dirname(target)
        # After a loop of links, the rest of a target is left unresolved.
        if self.covers(target) or not os.path.isdir(folder) or os.path.realpath(folder) != folder:
            return
        self._add_folders(folder)
        if os.path.exists(target) and ".git" not in Path(target).parts:
            self.tops.append(target)
            self._pending.append((target, generated))
