"""What `train fix` and `train encoder` share: the base, the held-out examples, and the output's record."""

import json
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ctxrepair.errors import CtxError
from ctxrepair.feedback import progress
from ctxrepair.files import write_atomically
from ctxrepair.index.project import Project, open_project
from ctxrepair.learn.evaluate.harness import is_repository
from ctxrepair.models import schema
from ctxrepair.models.catalog import FOLDER_DESCRIPTION, load_catalog
from ctxrepair.models.defaults import require_here_or_agreed
from ctxrepair.models.download import fetch
from ctxrepair.models.local.recipe import Recipe
from ctxrepair.models.local.training import process_count
from ctxrepair.models.spec import Checkpoint, ModelSpec

RECORD = "training.json"  # in the output folder: what was learned from, and how well
RECORD_VERSION = 1
HELD_OUT_SHARE = 10  # one in ten

Record = dict[str, Any]


class Splittable(Protocol):
    @property
    def key(self) -> str:
        """A digest of its content."""

    @property
    def held_out(self) -> bool | None:
        """Whether its source keeps it for measuring."""


SomeExample = TypeVar("SomeExample", bound=Splittable)


class Gathered(NamedTuple, Generic[SomeExample]):
    examples: list[SomeExample]
    origins: list[dict[str, str]]  # what to record of each source


def require_libraries() -> None:
    if not all(map(find_spec, ("torch", "transformers", "accelerate"))):
        raise CtxError("training needs torch, transformers and accelerate; install ctxrepair[neural,train]")


def base_spec(name: str, usual_format: str) -> ModelSpec:
    """The model to start from, at full precision. A folder that does not say its format has the usual one."""
    catalog = load_catalog()
    if catalog.knows(name):
        spec = catalog.find(name)
        return spec._replace(checkpoint=spec.checkpoint_for(spec.windows[0]), half_precision=False)
    folder = Path(name).expanduser().absolute()
    if not (folder / "config.json").is_file():
        raise CtxError(f"--base {name} is neither in `git ctx models` nor a folder with a config.json")
    return ModelSpec(name, usual_format, Checkpoint(folder=folder), {}, half_precision=False)


def fetch_base(base: ModelSpec, is_named: bool) -> Path:
    """Its folder. A base that is merely the default is downloaded only if the user agrees."""
    if not is_named:
        require_here_or_agreed(base, "--base", may_ask=process_count() == 1)
    return fetch(base, base.checkpoint)


def gather(
    sources: Sequence[Path],
    mine: Callable[[Project, str], Iterable[SomeExample]],
    read: Callable[[Path], Iterable[SomeExample]],
) -> Gathered[SomeExample]:
    """A repository is mined at its HEAD, and a file is read."""
    sources = _with_folders_opened(sources)
    examples: list[SomeExample] = []
    origins = []
    for source in progress(sources, "Reading examples", len(sources)):
        if source.is_dir():
            project = open_project(source, replaying=True)
            tip = project.repo.commit("HEAD")
            origins.append({"repository": source.resolve().name, "commit": tip})
            examples += mine(project, tip)
        else:
            origins.append({"file": source.name})
            examples += read(source)
    return Gathered(examples, origins)


def split(examples: list[SomeExample], most_held_out: int) -> tuple[list[SomeExample], list[SomeExample]]:
    """Those to learn from and those held out. Shuffled by content, so that every process and rerun agrees."""
    shuffled = sorted(examples, key=lambda example: example.key)
    if any(example.held_out for example in examples):
        held_out = [example for example in shuffled if example.held_out]
        learned = [example for example in shuffled if not example.held_out]
        return learned, held_out[:most_held_out]
    count = min(len(examples) // HELD_OUT_SHARE, most_held_out)
    return shuffled[count:], shuffled[:count]


def new_record(run: str, base: ModelSpec, recipe: Recipe, origins: object, examples: int) -> Record:
    """`run` is a digest of all that the weights depend on."""
    return {
        "version": RECORD_VERSION,
        "run": run,
        "base": base.checkpoint.hub or Path(str(base.checkpoint)).name,
        "recipe": recipe._asdict(),
        "processes": process_count(),
        "sources": origins,
        "examples": examples,
    }


def claim_output(output: Path, record: Record) -> None:
    """Only an empty folder is written to, or one that this same run has begun."""
    output.mkdir(parents=True, exist_ok=True)
    if not any(output.glob("[!.]*")):
        save_record(output, record)
    try:
        earlier = json.loads((output / RECORD).read_bytes())
        same = (earlier["version"], earlier["run"]) == (RECORD_VERSION, record["run"])
    except (OSError, ValueError, KeyError, TypeError):
        raise CtxError(f"{output} is not empty; give --output a new folder") from None
    if not same:
        raise CtxError(f"{output} holds a run with other examples or options; give --output a new folder")
    # The trainer counts its place in steps, and a step takes a batch from each process.
    processes = earlier.get("processes", record["processes"])
    if processes != record["processes"]:
        raise CtxError(f"{output} was begun with --nproc-per-node {processes}; resume it with as many")


def save_record(output: Path, record: Record) -> None:
    write_atomically(output / RECORD, json.dumps(record, indent=2).encode())


def save_description(output: Path, lines: list[str]) -> None:
    """The keys of `models.toml` for this model. With them, the folder's path names a model."""
    text = "\n".join([f"version = {schema.VERSION}", *lines, ""])
    write_atomically(output / FOLDER_DESCRIPTION, text.encode())


def _with_folders_opened(sources: Sequence[Path]) -> list[Path]:
    """A folder that is no repository stands for its JSONL files: CodeSearchNet unpacks to dozens."""
    opened = []
    for source in sources:
        files = []
        if source.is_dir() and not is_repository(source):
            files = sorted([*source.rglob("[!.]*.jsonl"), *source.rglob("[!.]*.jsonl.gz")])
        opened += files or [source]
    return opened
