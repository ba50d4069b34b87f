"""Where a checkpoint's files lie. Files that are there are found without the network or any large import."""

import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from ctxrepair.errors import ModelUnavailable
from ctxrepair.feedback import notice, shell_word
from ctxrepair.models import notes
from ctxrepair.models.spec import Checkpoint, ModelSpec
from ctxrepair.store.cache import digest

SECONDS_FOR_THE_HUB_TO_ANSWER = 15

WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")  # in order of preference
SMALL_FILES = (
    *("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"),
    *("added_tokens.json", "vocab.json", "merges.txt", "vocab.txt", "spiece.model", "tokenizer.model"),
)


def local_folder(checkpoint: Checkpoint) -> Path | None:
    """The checkpoint's folder, if all of it is on this machine."""
    folder = checkpoint.folder
    if folder is None:
        stored, commit = _hub_cache() / f"models--{checkpoint.hub.replace('/', '--')}", checkpoint.revision
        with suppress(OSError):
            commit = (stored / "refs" / commit).read_text().strip()
        folder = stored / "snapshots" / commit
    return folder if (folder / "config.json").is_file() and _has_weights(folder) else None


def fetch(spec: ModelSpec, checkpoint: Checkpoint) -> Path:
    """The checkpoint's folder, downloaded if need be."""
    if problem := known_problem(spec, checkpoint):
        raise ModelUnavailable(problem)
    return local_folder(checkpoint) or _fresh_copy(spec, checkpoint, again=False)


def known_problem(spec: ModelSpec, checkpoint: Checkpoint) -> str | None:
    """Why the checkpoint cannot be had, as far as is known without trying."""
    if not (find_spec("torch") and find_spec("transformers")):
        return "torch and transformers are not installed; install ctxrepair[neural]"
    if checkpoint.folder and not local_folder(checkpoint):
        return f"{checkpoint} lacks config.json or the weights; correct `folder` in models.toml"
    if spec.state_dict and not spec.state_dict.is_file():
        return f"there is no file {spec.state_dict}; correct `state_dict` in models.toml"
    return notes.recall(fingerprint(spec, checkpoint))


def remember_problem(spec: ModelSpec, checkpoint: Checkpoint, problem: str) -> ModelUnavailable:
    """So that later runs do not wait for the same failure. A change to the files ends the memory."""
    notes.keep(fingerprint(spec, checkpoint), problem)
    return ModelUnavailable(problem)


def fingerprint(spec: ModelSpec, checkpoint: Checkpoint) -> str:
    """Changes whenever the weights or the tokenizer may have."""
    folder = local_folder(checkpoint)
    files = [*(sorted(folder.iterdir()) if folder else ()), *filter(None, [spec.state_dict])]
    states = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]
    return digest(checkpoint.hub, checkpoint.revision, spec.format, *states)


def pull(spec: ModelSpec, checkpoint: Checkpoint, again: bool) -> Path:
    """As `fetch`, whatever failed before. With `again`, files that were downloaded are replaced."""
    notes.forget(fingerprint(spec, checkpoint))
    if again and checkpoint.hub and not known_problem(spec, checkpoint):
        return _fresh_copy(spec, checkpoint, again)
    return fetch(spec, checkpoint)


def _fresh_copy(spec: ModelSpec, checkpoint: Checkpoint, again: bool) -> Path:
    cure = f"run `git ctx models pull {shell_word(spec.name)}` to try again"
    try:
        _download(spec, checkpoint, again)
    except Exception as error:  # the hub's client lets its HTTP library's errors through, and has had several
        problem = f"{checkpoint} could not be downloaded ({_cause(error)}); {cure}"
        if local_folder(checkpoint):  # the earlier copy is still good
            raise ModelUnavailable(problem) from error
        raise remember_problem(spec, checkpoint, problem) from error
    if folder := local_folder(checkpoint):
        return folder
    problem = f"{checkpoint} holds no transformers model; correct `hub` in models.toml"
    raise remember_problem(spec, checkpoint, problem)


def _download(spec: ModelSpec, checkpoint: Checkpoint, again: bool) -> None:
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from huggingface_hub import hf_hub_download, model_info

    hub, revision = checkpoint.hub, checkpoint.revision
    listing = model_info(hub, revision=revision, timeout=SECONDS_FOR_THE_HUB_TO_ANSWER).siblings or []
    size = f"about {spec.download_mb} MB" if spec.download_mb else "size not given in models.toml"
    notice(f"downloading {spec.name} ({hub}, {size}) to {_hub_cache()}")
    for name in _files_to_download([file.rfilename for file in listing]):
        hf_hub_download(hub, name, revision=revision, cache_dir=_hub_cache(), force_download=again)


def _files_to_download(names: list[str]) -> Iterable[str]:
    """One kind of weights and never code. Weights come last, so a folder that has them is whole."""
    yield from (name for name in SMALL_FILES if name in names)
    for weights in WEIGHT_FILES:
        stem, extension = weights.split(".")
        shards = [name for name in names if name.startswith(f"{stem}-") and name.endswith(f".{extension}")]
        if weights in names or shards:
            yield from [weights] if weights in names else [*shards, f"{weights}.index.json"]
            return


def _has_weights(folder: Path) -> bool:
    for weights in WEIGHT_FILES:
        if (folder / weights).is_file():
            return True
        with suppress(OSError, ValueError, KeyError):
            shards = json.loads((folder / f"{weights}.index.json").read_bytes())["weight_map"].values()
            return all((folder / shard).is_file() for shard in set(shards))
    return False


def _hub_cache() -> Path:
    """The hub client's own rule, so that downloads are shared with other programs."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    home = Path(os.environ.get("HF_HOME") or caches / "huggingface")
    return Path(os.environ.get("HF_HUB_CACHE") or home / "hub").expanduser()


def _cause(error: BaseException) -> str:
    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    if response is not None:
        return f"the hub refused with HTTP {response.status_code}"
    if "Offline" in type(error).__name__:
        return "HF_HUB_OFFLINE is set"
    return getattr(error, "strerror", None) or "the hub cannot be reached"
