"""Running commands apart from the user's settings, and keeping their output so that a later run resumes.

Everything goes under one folder:

    cache/               the program's own cache, which holds what was mined
    clones/GROUP/        pinned repositories, as owner/name
    runs/FINGERPRINT/    each finished command's output, for one state of the program
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

import ctxrepair
from benchmarks.clones import Pin, create_repository, require_clones
from benchmarks.timing import timed_run
from ctxrepair.errors import CtxError
from ctxrepair.files import write_atomically
from ctxrepair.parallel import cores
from ctxrepair.store.cache import digest

Job = TypeVar("Job")
Result = TypeVar("Result")

CHECKOUT = Path(__file__).resolve().parent.parent
PACKAGE = Path(ctxrepair.__file__).parent
DEFAULT_RESULTS = CHECKOUT / ".results"

SETTINGS = {
    "ctx.device": "cpu",
    "ctx.cacheLimit": "50g",  # or the first projects' examples would be dropped before the last are mined
}


@dataclass(frozen=True)
class Step:
    """A command that has finished."""

    title: str
    output: str
    cpu_seconds: float


class StepRunner:
    def __init__(self, clones: Path, results: Path, fingerprint: str) -> None:
        self.clones = clones.expanduser().absolute()
        self.results = results.expanduser().absolute()
        self.folder = self.results / "runs" / fingerprint
        self.environment = _isolated_environment(self.results)
        self.steps: list[Step] = []  # those asked for so far, whether run now or earlier

    def pin(self, group: str, pins: Sequence[Pin]) -> list[Path]:
        """A pinned repository for each project. Within a group, a project must always have one commit."""
        require_clones(self.clones, pins)
        folders = []
        for pin in pins:
            folder = self.group_folder(group) / pin.repo
            create_repository(folder, self.clones, [pin], self.environment)
            self.git(folder, "update-ref", "HEAD", pin.commit)
            folders.append(folder)
        return folders

    def group_folder(self, group: str) -> Path:
        return self.results / "clones" / group

    def git(self, folder: Path, *arguments: str, stdin: str = "") -> str:
        command = ["git", f"--git-dir={folder}", *arguments]
        return subprocess.check_output(command, input=stdin, env=self.environment, text=True).strip()

    def run(self, command: Sequence[str | Path], cwd: Path = CHECKOUT) -> Step:
        """Runs a command, unless an earlier run finished it."""
        words = list(map(str, command))
        title = self._title(words, cwd)
        saved = self.folder / f"{digest(cwd, *words)}.json"
        if saved.exists():
            print(f"Done before: {title}", file=sys.stderr)
        else:
            print(f"Running: {title}", file=sys.stderr)
            self.folder.mkdir(parents=True, exist_ok=True)
            done = timed_run(words, cwd, self.environment)
            if done.exit_code:
                raise SystemExit(f"{done.output}This failed with exit code {done.exit_code}: {title}")
            finished = Step(title, done.output, done.cost.cpu_seconds)
            write_atomically(saved, json.dumps(asdict(finished)).encode())
        step = Step(**json.loads(saved.read_text()))
        self.steps.append(step)
        return step

    def evaluate(self, *arguments: str | Path, cwd: Path = CHECKOUT) -> dict[str, Any]:
        """The JSON of `git ctx eval`."""
        step = self.run(["git", "ctx", "eval", *arguments, "--json"], cwd)
        figures: dict[str, Any] = json.loads(step.output)
        return figures

    def script(self, name: str, *arguments: str | Path) -> str:
        """What another module of this folder prints."""
        return self.run(["python", "-m", f"benchmarks.{name}", *arguments]).output.strip()

    def _title(self, words: list[str], cwd: Path) -> str:
        """The command, without the folders that every one shares."""
        title = shlex.join(words)
        if cwd != CHECKOUT:
            title = f"{title}  # in {cwd.name}"
        return title.replace(f"{self.results}/", "").replace(f"{CHECKOUT}/", "")


def side_by_side(function: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """For jobs that each wait for a command which uses one core."""
    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(function, jobs))


def fingerprint_of(folder: Path, *suffixes: str) -> str:
    """Changes whenever one of the folder's files with such a suffix does."""
    checksums = []
    for path in sorted(folder.rglob("*")):
        if path.suffix in suffixes:
            checksums.append(hashlib.sha256(path.read_bytes()).hexdigest())
    return short_digest(*checksums)


def short_digest(*parts: object) -> str:
    """For names that people see."""
    return digest(*parts)[:10]


@contextmanager
def plain_exits() -> Iterator[None]:
    """Bad input and Ctrl-C end in one line, not in a traceback."""
    try:
        yield
    except CtxError as error:
        raise SystemExit(str(error)) from None
    except KeyboardInterrupt:
        raise SystemExit("Interrupted. The same command resumes.") from None


def _isolated_environment(results: Path) -> dict[str, str]:
    environment = {}
    for name, value in os.environ.items():
        if not name.startswith(("GIT_", "CTXREPAIR_")):
            environment[name] = value
    environment |= {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "XDG_CONFIG_HOME": str(results / "no-config"),  # hides the user's models.toml
        "CTXREPAIR_CACHE": str(results / "cache"),
        "GIT_CONFIG_COUNT": str(len(SETTINGS)),
    }
    for number, (key, value) in enumerate(SETTINGS.items()):
        environment[f"GIT_CONFIG_KEY_{number}"] = key
        environment[f"GIT_CONFIG_VALUE_{number}"] = value
    return environment
