"""Getting a checkpoint's files. Those that are here already are found without the network."""

import json
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from ctxrepair.errors import ModelUnavailable
from ctxrepair.feedback import shell_word
from ctxrepair.models import hub, notes
from ctxrepair.models.spec import Checkpoint, ModelSpec
from ctxrepair.store.cache import digest


def fetch(spec: ModelSpec, checkpoint: Checkpoint) -> Path:
    """The checkpoint's folder, downloaded if need be."""
    if problem := known_problem(spec, checkpoint):
        raise ModelUnavailable(problem)
    return local_folder(checkpoint) or _download(spec, checkpoint, again=False)


def pull(spec: ModelSpec, checkpoint: Checkpoint, again: bool) -> Path:
    """As `fetch`, whatever failed before. With `again`, files that were downloaded are replaced."""
    if problem := _setup_problem(spec, checkpoint):
        raise ModelUnavailable(problem)
    hub.forget_folder(checkpoint)
    notes.forget(_problem_key(spec, checkpoint))
    if again and not checkpoint.folder:
        return _download(spec, checkpoint, again=True)
    return fetch(spec, checkpoint)


def has_libraries() -> bool:
    """The small install has none of what runs a model."""
    return bool(find_spec("torch") and find_spec("transformers"))


def is_here(spec: ModelSpec) -> bool:
    """Whether the model has weights on this machine, and can run with no download."""
    checkpoints = spec.all_checkpoints()
    return has_libraries() and bool(checkpoints) and all(map(local_folder, checkpoints))


def local_folder(checkpoint: Checkpoint) -> Path | None:
    """The checkpoint's folder, if all of it is on this machine."""
    folder = checkpoint.folder or hub.cached_folder(checkpoint)
    if folder and (folder / "config.json").is_file() and _has_weights(folder):
        return folder
    return None


def fingerprint(spec: ModelSpec, checkpoint: Checkpoint) -> str:
    """Changes whenever the weights or the tokenizer may have."""
    files = []
    if folder := local_folder(checkpoint):
        files += sorted(folder.iterdir())
    if spec.state_dict:
        files.append(spec.state_dict)
    states = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]
    return digest(checkpoint.hub, checkpoint.revision, spec.format, *states)


def known_problem(spec: ModelSpec, checkpoint: Checkpoint) -> str | None:
    """Why the checkpoint cannot be had, as far as is known without trying."""
    return _setup_problem(spec, checkpoint) or notes.recall(_problem_key(spec, checkpoint))


def remember_problem(spec: ModelSpec, checkpoint: Checkpoint, problem: str) -> ModelUnavailable:
    """Gives the error to raise. Later runs raise it at once, instead of waiting for the same failure."""
    notes.keep(_problem_key(spec, checkpoint), problem)
    return ModelUnavailable(problem)


def _problem_key(spec: ModelSpec, checkpoint: Checkpoint) -> str:
    """A problem is forgotten when the files change, or the hub client's variables."""
    return digest(fingerprint(spec, checkpoint), hub.settings_key())


def _setup_problem(spec: ModelSpec, checkpoint: Checkpoint) -> str | None:
    if not has_libraries():
        return "torch and transformers are not installed; install ctxrepair[neural]"
    if checkpoint.folder and not local_folder(checkpoint):
        return f"{checkpoint} lacks config.json or the weights; correct `folder` in models.toml"
    if spec.state_dict and not spec.state_dict.is_file():
        return f"there is no file {spec.state_dict}; correct `state_dict` in models.toml"
    return None


def _download(spec: ModelSpec, checkpoint: Checkpoint, again: bool) -> Path:
    try:
        hub.download(spec, checkpoint, again)
    except Exception as error:  # the hub's client lets its HTTP library's errors through, and has had several
        cure = f"run `git ctx models pull {shell_word(spec.name)}` to try again"
        problem = f"{checkpoint} could not be downloaded ({hub.cause_of(error)}); {cure}"
        if local_folder(checkpoint):  # the earlier copy is still good
            raise ModelUnavailable(problem) from error
        raise remember_problem(spec, checkpoint, problem) from error
    if folder := local_folder(checkpoint):
        return folder
    problem = f"{checkpoint} holds no transformers model; correct `hub` in models.toml"
    raise remember_problem(spec, checkpoint, problem)


def _has_weights(folder: Path) -> bool:
    for weights in hub.WEIGHT_FILES:
        if (folder / weights).is_file():
            return True
        with suppress(OSError, ValueError, KeyError):
            index = json.loads((folder / f"{weights}.index.json").read_bytes())
            shards = set(index["weight_map"].values())
            return all((folder / shard).is_file() for shard in shards)
    return False
