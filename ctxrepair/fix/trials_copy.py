"""A scratch copy of the working tree, ignored files included, that is put back in order before every run."""

import os
import re
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ctxrepair.repo.git import Repository

State = tuple[int, int, int]  # mode, size and time of the last change

NOT_COPIED = (".git", "__pycache__", ".tox", ".nox")
# Installed packages are large, and name their own absolute path, so they are linked to instead.
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta", ".package-lock.json")
PATH_VARIABLES = ("PATH", "PYTHONPATH", "CLASSPATH", "NODE_PATH", "PWD")
SWITCHES = {
    "PYTHONDONTWRITEBYTECODE": "1",  # a .pyc passes for current when the size and the second are the same
    "UV_NO_SYNC": "1",  # `uv run` would point the user's environment at the copy
}


class Copy:
    def __init__(self, repo: Repository, folder: Path) -> None:
        assert repo.root
        self._original, self._folder = repo.root, folder
        self.root = folder / "tree" / repo.root.name  # builds may take a name from the folder
        inside = repo.cwd.is_relative_to(repo.root)
        self.cwd = self.root / repo.cwd.relative_to(repo.root) if inside else self.root
        self._copied: dict[Path, State] = {}
        self.root.mkdir(parents=True)
        self._copy_tree(Path())
        self._newest = max((state[2] for state in self._copied.values()), default=0) / 1e9
        _borrow_history(repo, self.root)

    def prepare(self, candidate: tuple[str, bytes] | None) -> None:
        """Undo whatever the last run did, so that no build output or test state carries over."""
        for path in list(self._changed(Path())):
            _remove(self.root / path)
        for path in list(self._copied):
            if not os.path.lexists(self.root / path):
                self._copy(path)
        if candidate:
            self._write(Path(candidate[0]), candidate[1])

    def redirected(self, text: str) -> str:
        """A command or a variable, with the working tree's absolute path made the copy's."""
        pattern = rf"(?<![\w./-]){re.escape(str(self._original))}(?![^/:;&|)\s'\"])"
        return re.sub(pattern, lambda _: str(self.root), text)

    def relative(self, output: str) -> str:
        """Without the copy's own place, which differs from run to run."""
        return output.replace(f"{self.root}/", "").replace(str(self.root), ".")

    def environment(self) -> dict[str, str]:
        # Git's own variables would lead a test's `git` back to the user's repository.
        variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        variables |= {name: self.redirected(variables[name]) for name in PATH_VARIABLES if name in variables}
        (self._folder / "tmp").mkdir(exist_ok=True)
        return variables | SWITCHES | {"TMPDIR": str(self._folder / "tmp")}

    def _write(self, path: Path, content: bytes) -> None:
        target = self.root / path
        if not target.parent.resolve().is_relative_to(self.root):
            raise OSError(f"{path} lies in a linked folder, so no fix to it can be tried in a scratch copy")
        mode = target.stat().st_mode
        target.unlink()
        target.write_bytes(content)
        target.chmod(mode)
        # It must be newer than any build output that was copied, for tools that compare whole seconds.
        stamp = int(time.time()) + 1
        if stamp <= self._newest + 2:
            os.utime(target, (stamp, stamp))

    def _copy_tree(self, folder: Path) -> None:
        for source in sorted((self._original / folder).iterdir()):
            if source.name not in NOT_COPIED and source != self._folder.parent:  # TMPDIR may lie inside
                self._copy(path := folder / source.name)
                if path in self._copied and stat.S_ISDIR(self._copied[path][0]):
                    self._copy_tree(path)

    def _copy(self, path: Path) -> None:
        source, target = self._original / path, self.root / path
        try:
            if source.is_symlink():
                # Written through, a link into the working tree would change the user's files.
                leads_to = Path(os.path.realpath(source))
                inside = leads_to.is_relative_to(self._original)
                target.symlink_to(self.root / leads_to.relative_to(self._original) if inside else leads_to)
            elif source.is_file():
                shutil.copy2(source, target)
            elif any((source / mark).exists() for mark in ENVIRONMENT_MARKS):
                target.symlink_to(source)
            else:
                os.scandir(source).close()
                target.mkdir()
            self._copied[path] = _state(target)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            self._copied.pop(path, None)  # gone, a socket, or not the user's to read

    def _changed(self, folder: Path) -> Iterator[Path]:
        for entry in (self.root / folder).iterdir():
            path, state = folder / entry.name, _state(entry)
            if state != self._copied.get(path) and path != Path(".git"):
                yield path
            elif stat.S_ISDIR(state[0]) and path in self._copied:
                yield from self._changed(path)


def _borrow_history(repo: Repository, root: Path) -> None:
    """Builds ask Git for a version. They get a repository of their own, which only reads the user's."""
    own = root / ".git"
    (own / "objects" / "info").mkdir(parents=True)
    (own / "refs").mkdir()
    (own / "objects" / "info" / "alternates").write_bytes(bytes(repo.common_dir / "objects") + b"\n")
    (own / "HEAD").write_text(repo.head() or "ref: refs/heads/main")
    (own / "packed-refs").write_bytes(repo.git("show-ref", check=False))
    (own / "config").write_text(
        f"[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = {repo.object_format}\n"
    )
    for source in (repo.git_dir / "index", repo.common_dir / "shallow", *repo.git_dir.glob("sharedindex.*")):
        with suppress(FileNotFoundError):
            shutil.copy(source, own)


def _state(path: Path) -> State:
    status = path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return status.st_mode, 0, 0
    return status.st_mode, status.st_size, status.st_mtime_ns


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()
