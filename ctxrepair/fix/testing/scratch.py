"""A scratch copy of the working tree. It is made once, and mended before every run."""

# Paths are strings here: a tree may hold a million of them, and pathlib is several times slower.
# ruff: noqa: PTH118, PTH208

import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from reflink_copy import reflink_or_copy

from ctxrepair.errors import CtxError
from ctxrepair.fix.testing.inventory import Entry, File, Folder, Inventory, Link, NewFile
from ctxrepair.fix.testing.janitor import remove
from ctxrepair.fix.testing.relocation import Relocation

PatchedFile = tuple[str, bytes]  # a file's path in the repository, and its new content
State = tuple[int, ...]

SWITCHES = {
    "PYTHONDONTWRITEBYTECODE": "1",  # a .pyc passes for current when the size and the second are the same
    "UV_NO_SYNC": "1",  # `uv run` would point a shared or outside environment at the copy
}
LONG_AGO = 10**9  # as a time of last access, old enough that the next read replaces it


class ScratchCopy:
    """The user's `/a/b` is `base/a/b` here."""

    def __init__(self, inventory: Inventory, base: Path) -> None:
        self._inventory = inventory
        self._base = str(base)
        self._temporary = Path(f"{base}-tmp")
        self._relocation = Relocation(inventory, base)
        self._states: dict[str, State] = {}  # of each entry, just after it was made
        self.root = Path(self._base + inventory.root)
        cwd = str(inventory.repo.cwd)
        self.cwd = Path(self._base + cwd) if inventory.covers(cwd) else self.root

    def prepare(self, candidate: PatchedFile | None, check_time: Callable[[], None]) -> None:
        """Undo whatever the last run did, so that no build output or test state carries over."""
        if os.path.realpath(self._temporary.parent) != str(self._temporary.parent):
            raise CtxError("the command of --test replaced the scratch folder by a link; correct the command")
        intact = self._discard_changes()
        for path, entry in self._inventory.entries.items():
            if path not in intact:
                check_time()
                try:
                    self._make(path, entry)
                except OSError as error:
                    cure = "set TMPDIR to a folder with more room, or --share large folders"
                    raise CtxError(f"could not copy {path} for the tests ({error}); {cure}") from None
        if candidate:
            self._write(*candidate)
        remove(self._temporary)
        self._temporary.mkdir()
        self._wait_for_the_clock()

    def command(self, command: str) -> str:
        return self._relocation.of_command(command)

    def environment(self) -> dict[str, str]:
        variables = {}
        for name, value in os.environ.items():
            if not name.startswith("GIT_"):  # these would lead a test's `git` back to the user's repository
                variables[name] = self._relocation.of_text(value)
        places = {"PWD": str(self.cwd), "TMPDIR": str(self._temporary), "GIT_CEILING_DIRECTORIES": self._base}
        return variables | SWITCHES | places | {"OLDPWD": str(self.cwd)}

    def relative(self, output: str) -> str:
        """Without the copy's own place, which differs from run to run."""
        return output.replace(f"{self.root}/", "").replace(str(self.root), ".").replace(self._base, "")

    def was_read(self, path: str) -> bool:
        """Whether the last run opened the candidate. Never true where access times are not kept."""
        with suppress(OSError):
            return (self.root / path).lstat().st_atime != LONG_AGO
        return False

    def _discard_changes(self) -> set[str]:
        """Delete what is new or altered, from the top down and never through a link. Gives what is left."""
        intact = set()
        pending = ["/"]
        while pending:
            path = pending.pop()
            place = self._place(path)
            try:
                status = os.lstat(place)
            except FileNotFoundError:
                continue
            if _state(status) != self._states.get(path):
                self._discard(Path(place), status)
                continue
            intact.add(path)
            if stat.S_ISDIR(status.st_mode):
                pending += [os.path.join(path, name) for name in os.listdir(place)]
        return intact

    def _discard(self, place: Path, status: os.stat_result) -> None:
        if stat.S_ISDIR(status.st_mode):
            # From a short path, even what lies past the system's longest path can be reached.
            place.chmod(0o700)
            place = place.rename(f"{self._base}-{os.urandom(4).hex()}")
        remove(place)

    def _place(self, path: str) -> str:
        return self._base + path.rstrip("/")  # with a slash at its end, a link would be followed

    def _make(self, path: str, entry: Entry) -> None:
        place = Path(self._place(path))
        match entry:
            case Folder():
                place.mkdir(parents=True)
            case NewFile(content):
                place.write_bytes(content)
            case Link(target, leaves_copy):
                place.symlink_to(self._place(target) if target[0] == "/" and not leaves_copy else target)
            case File(generated=generated):
                if not Path(path).is_file():
                    return  # the user has deleted it meanwhile
                self._copy_file(path, place, generated)
        self._states[path] = _state(place.lstat())

    def _copy_file(self, path: str, place: Path, generated: bool) -> None:
        original = Path(path).stat()
        if generated and (content := self._relocation.of_file(path)):
            place.write_bytes(content)
        else:
            reflink_or_copy(path, place)
        place.chmod(original.st_mode & 0o777)
        os.utime(place, ns=(original.st_atime_ns, original.st_mtime_ns))  # or builds would start afresh

    def _write(self, path: str, content: bytes) -> None:
        if not isinstance(self._inventory.entries.get(f"{self._inventory.root}/{path}"), File):
            raise CtxError(f"no fix to {path} can be tried, because it is shared or linked; stop sharing it")
        target = self.root / path
        mode = target.stat().st_mode
        target.unlink()
        target.write_bytes(content)
        target.chmod(mode)
        # It must be newer than any build output that was copied, for tools that compare whole seconds.
        now = time.time()
        os.utime(target, (LONG_AGO, int(now) + 1 if now < self._inventory.newest + 2 else now))

    def _wait_for_the_clock(self) -> None:
        """File times move in steps. A change within the step in which a file was made would go unseen."""
        made = self._temporary.stat().st_ctime_ns
        while self._temporary.stat().st_ctime_ns == made:
            time.sleep(0.001)
            self._temporary.touch()


def _state(status: os.stat_result) -> State:
    """A program can put a file's size and modification time back, but not its change time."""
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
