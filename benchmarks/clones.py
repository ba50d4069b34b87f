"""The listed projects, and repositories that show each at its listed commit.

The user's clones are only read. A pinned repository is a bare one that borrows a clone's objects, so it
takes no space, and has neither the clone's HEAD nor its settings.
"""

import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.learn.evaluate.harness import find_clone
from ctxrepair.learn.evaluate.task_files import read_rows
from ctxrepair.repo.git import open_repository

PROJECT_LISTS = Path(__file__).parent / "projects"


class Pin(NamedTuple):
    repo: str  # owner/name, on GitHub
    commit: str
    language: str = ""

    @property
    def name(self) -> str:
        return self.repo.partition("/")[2]

    @property
    def label(self) -> str:
        return f"{self.name} `{self.commit[:7]}`"


def read_pins(path: Path, commit_column: str = "commit") -> list[Pin]:
    """Each project of a list or of a task file, in order, with the commit of its first row."""
    pins: dict[str, Pin] = {}
    for row in read_rows(path, ("repo", commit_column)):
        pins.setdefault(row["repo"], Pin(row["repo"], row[commit_column]))
    return list(pins.values())


def pins_of_figure(figure: str) -> list[Pin]:
    pins = []
    for row in read_rows(PROJECT_LISTS / "evaluation.csv", ("repo", "commit", "language", "figures")):
        if figure in row["figures"].split():
            pins.append(Pin(row["repo"], row["commit"], row["language"]))
    return pins


def require_clones(clones: Path, pins: Sequence[Pin]) -> None:
    """Stops with the commands that get whatever is missing, all at once."""
    cures = []
    for pin in dict.fromkeys(pins):
        if cure := _cure(clones, pin):
            cures.append(f"  {shlex.join(cure)}")
    if cures:
        raise SystemExit("\n".join([f"{clones} lacks some clones or commits. To get them:", *cures]))


def create_repository(
    folder: Path, clones: Path, borrowed: Sequence[Pin], environment: Mapping[str, str]
) -> None:
    """A bare repository with the objects of some projects, whose HEAD is yet to be set."""
    command = ["git", "init", "--quiet", "--bare", "--template=", str(folder)]
    subprocess.run(command, env=environment, check=True)
    alternates = ""
    for pin in borrowed:
        clone = open_repository(find_clone(clones, pin.repo))
        alternates += f"{clone.common_dir / 'objects'}\n"
    (folder / "objects/info/alternates").write_text(alternates)


def _cure(clones: Path, pin: Pin) -> list[str] | None:
    """The command that gives the project's clone the whole history of its commit, if it lacks that."""
    url = f"https://github.com/{pin.repo}.git"
    try:
        folder = find_clone(clones, pin.repo)
    except CtxError:
        return ["git", "clone", "--bare", url, str(clones / pin.repo)]
    clone = open_repository(folder)
    fetch = ["git", "-C", str(folder), "fetch"]
    if clone.shallow:
        return [*fetch, "--unshallow", url]
    if not clone.find_commit(pin.commit):
        return [*fetch, url, pin.commit]
    return None
