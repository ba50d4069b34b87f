"""A repository, and Git's plumbing run in it."""

import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ctxrepair.errors import CtxError

_READ_ONLY = {
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone must not fetch what it lacks. Git before 2.39.4 knows only the second switch.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_FLUSH": "0",  # or else some commands make a system call for every path
    "LC_ALL": "C",
}
_ASK = ("rev-parse", "--path-format=absolute")
_PLACES = ("--git-dir", "--git-common-dir", "--show-toplevel")


class GitError(CtxError):
    """Git refused a command."""


@dataclass(frozen=True)
class Repository:
    root: Path | None  # None in a bare repository
    git_dir: Path
    common_dir: Path  # shared by linked worktrees
    cwd: Path  # where the user's relative paths start
    object_format: str
    shallow: bool

    def git(
        self, *args: str, stdin: bytes = b"", check: bool = True, env: dict[str, str] | None = None
    ) -> bytes:
        """Run Git at the top level and return what it prints."""
        place = {"GIT_DIR": str(self.git_dir), **(env or {})}
        if self.root:
            place["GIT_WORK_TREE"] = str(self.root)
        done = _run(args, self.root or self.git_dir, stdin, place)
        if check and done.returncode:
            raise GitError(f"git {args[0]} failed: {_complaint(done)}")
        return done.stdout

    def commit(self, revision: str) -> str:
        """The id of the commit that a user's revision names."""
        if found := self.find_commit(revision):
            return found
        if self.head() is None and revision.startswith(("HEAD", "@")):
            raise CtxError("this repository has no commits yet; make a first commit, then try again")
        cure = "`git fetch --unshallow` may bring it" if self.shallow else "see `git log --oneline`"
        raise CtxError(f"'{revision}' is not a commit in this repository; {cure}")

    def head(self) -> str | None:
        return self.find_commit("HEAD")

    def parent(self, commit: str) -> str | None:
        return self.find_commit(f"{commit}^")

    def merge_base(self, revision: str, tip: str) -> str:
        base = self.git("merge-base", self.commit(revision), tip, check=False).decode().strip()
        if not base:
            cure = "run `git fetch --unshallow`" if self.shallow else "name a branch that this one grew from"
            raise CtxError(f"'{revision}' shares no history with this branch; {cure}")
        return base

    def find_commit(self, revision: str) -> str | None:
        if "\0" in revision:
            return None
        # `:/text` runs to the end of the argument, so it cannot take a suffix.
        name = revision if revision.startswith(":/") else f"{revision}^{{commit}}"
        found = self.git("rev-parse", "--verify", "--quiet", "--end-of-options", name, check=False).strip()
        return found.decode() if found.isalnum() else None

    @cached_property
    def partial(self) -> bool:
        """Whether Git would go to a remote for objects that are missing."""
        if not any((self.common_dir / "objects" / "pack").glob("*.promisor")):
            return False
        return bool(
            self.git("config", "--get-regexp", r"\.promisor$|^extensions\.partialclone$", check=False)
        )

    @cached_property
    def replacements(self) -> bytes:
        """Whatever makes a commit's id lead to other parents or files than it was made with; mostly empty."""
        found = self.git("replace", "--list", "--format=medium", check=False)
        if found:
            found += self.git("config", "core.useReplaceRefs", check=False)
            found += b"off" if "GIT_NO_REPLACE_OBJECTS" in os.environ else b"on"
        grafts = Path(os.environ.get("GIT_GRAFT_FILE") or self.common_dir / "info" / "grafts")
        return found + grafts.read_bytes() if grafts.is_file() else found

    def relative_path(self, given: str) -> str:
        """A user's path, as Git names it. Links are followed, and must stay inside the repository."""
        if "\0" in given:
            raise CtxError("a path cannot hold a NUL character")
        if self.root is None:
            return os.path.normpath(given).replace(os.sep, "/")
        path = Path(os.path.realpath(self.cwd / given))
        if not path.is_relative_to(self.root):
            raise CtxError(f"{given} is outside the repository at {self.root}; give a path inside it")
        return path.relative_to(self.root).as_posix()

    def shown_path(self, path: str) -> str:
        """A repository path as seen from the user's directory, so that a terminal can open it."""
        return os.path.relpath(self.root / path, self.cwd) if self.root else path


def open_repository(start: Path | str = ".") -> Repository:
    cwd = _existing_folder(start)
    questions = ["--show-object-format", "--is-shallow-repository"]
    # Without a working tree the last question fails, after the others have been answered.
    done = _run((*_ASK, *questions, *_PLACES), cwd)
    answers = os.fsdecode(done.stdout).split("\n")[:-1]
    if len(answers) < len(questions) + len(_PLACES) - 1:
        if b"not a git repository" in done.stderr:
            raise CtxError(f"{cwd} is not in a Git repository; change to one, or run `git init`")
        raise GitError(_complaint(done))
    if answers[0].startswith("--"):  # it echoes an option that it does not know
        raise CtxError("Git 2.31 or later is needed; upgrade Git")
    object_format, shallow, *paths = answers
    if len(paths) > len(_PLACES):  # a folder's name holds a newline
        paths = _places_one_by_one(cwd)
    git_dir, common_dir, *top_level = map(Path, paths)
    root = top_level[0].resolve() if top_level else None
    return Repository(root, git_dir, common_dir, cwd, object_format, shallow == "true")


def _existing_folder(start: Path | str) -> Path:
    try:
        folder = Path(start).resolve(strict=True)
    except OSError:
        raise CtxError(f"there is no folder {start}; give the path of a Git repository") from None
    if not folder.is_dir():
        raise CtxError(f"{start} is a file; give the folder of a Git repository")
    return folder


def _places_one_by_one(cwd: Path) -> list[str]:
    paths = []
    for place in _PLACES:
        if answer := _run((*_ASK, place), cwd).stdout:
            paths.append(os.fsdecode(answer.removesuffix(b"\n")))
    return paths


def git_anywhere(*args: str) -> bytes:
    """What Git prints in the current folder, which need not be in a repository."""
    return _run(args, Path()).stdout


def _run(
    args: tuple[str, ...], cwd: Path, stdin: bytes = b"", env: dict[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    environment = {**os.environ, **_READ_ONLY, **(env or {})}
    try:
        return subprocess.run(("git", *args), cwd=cwd, input=stdin, env=environment, capture_output=True)
    except FileNotFoundError:
        raise CtxError("git was not found; install Git and put it on PATH") from None


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(os.fsdecode(done.stderr).removeprefix("fatal: ").split())
