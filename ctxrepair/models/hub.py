"""huggingface_hub, which downloads models and keeps them in a cache that other programs share.

Importing it takes about as long as a whole warm query, so its answers about the cache are kept as notes.
"""

import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from ctxrepair.feedback import notice
from ctxrepair.models import notes
from ctxrepair.models.spec import Checkpoint, ModelSpec
from ctxrepair.store.cache import digest

SECONDS_FOR_THE_HUB_TO_ANSWER = 15
NOT_CACHED = "not cached"

# How the names of the variables start that tell the client where its cache is and whom it may ask.
CLIENT_VARIABLES = ("HF_", "HUGGINGFACE_", "TRANSFORMERS_OFFLINE", "XDG_CACHE_HOME", "HOME")

WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")  # in order of preference
SMALL_FILES = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    "merges.txt",
    "vocab.txt",
    "spiece.model",
    "tokenizer.model",
)


def settings_key() -> str:
    """Changes with the client's variables, so that what held for an offline run is not held of others."""
    variables = [f"{name}={value}" for name, value in os.environ.items() if name.startswith(CLIENT_VARIABLES)]
    return digest("hub", *sorted(variables))


def cached_folder(checkpoint: Checkpoint) -> Path | None:
    """Where the checkpoint's files are, if some have been downloaded."""
    folder = notes.recall_or_ask(_folder_key(checkpoint), partial(_ask_for_folder, checkpoint))
    if folder == NOT_CACHED:
        return None
    return Path(folder)


def forget_folder(checkpoint: Checkpoint) -> None:
    notes.forget(_folder_key(checkpoint))


def download(spec: ModelSpec, checkpoint: Checkpoint, again: bool) -> None:
    """Raises whatever the client does. With `again`, files that are there already are replaced."""
    from huggingface_hub import hf_hub_download, logging, model_info
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if "HF_HUB_VERBOSITY" not in os.environ:
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    if "HF_HUB_DISABLE_PROGRESS_BARS" not in os.environ and not sys.stderr.isatty():
        disable_progress_bars()

    listing = model_info(checkpoint.hub, revision=checkpoint.revision, timeout=SECONDS_FOR_THE_HUB_TO_ANSWER)
    offered = [file.rfilename for file in listing.siblings or []]
    notice(f"downloading {spec.name} ({checkpoint.hub}, {size_of(spec)}) to {_ask_for_cache()}")
    try:
        for name in _files_to_download(offered):
            hf_hub_download(checkpoint.hub, name, revision=checkpoint.revision, force_download=again)
    finally:
        forget_folder(checkpoint)


def size_of(spec: ModelSpec) -> str:
    if spec.download_mb:
        return f"about {spec.download_mb} MB"
    return "size not given in models.toml"


def is_offline() -> bool:
    from huggingface_hub import constants

    return bool(constants.HF_HUB_OFFLINE)


def cause_of(error: BaseException) -> str:
    """Why a download failed, in a few words."""
    if is_offline():
        return "HF_HUB_OFFLINE is set"
    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    if response is not None:
        return f"the hub refused with HTTP {response.status_code}"
    return getattr(error, "strerror", None) or "the hub cannot be reached"


def _files_to_download(offered: list[str]) -> list[str]:
    """One kind of weights and never code. Weights come last, so a folder that has them is whole."""
    small_files = [name for name in SMALL_FILES if name in offered]
    for weights in WEIGHT_FILES:
        if weights in offered:
            return [*small_files, weights]
        stem, extension = weights.split(".")
        shards = [name for name in offered if name.startswith(f"{stem}-") and name.endswith(f".{extension}")]
        if shards:
            return [*small_files, *shards, f"{weights}.index.json"]
    return small_files


def _folder_key(checkpoint: Checkpoint) -> str:
    """Changes when any program adds a model to the cache, or removes one."""
    cache = Path(notes.recall_or_ask(settings_key(), _ask_for_cache))
    changed = 0
    with suppress(OSError):
        changed = cache.stat().st_mtime_ns
    return digest(cache.absolute(), changed, checkpoint.hub, checkpoint.revision)


def _ask_for_cache() -> str:
    from huggingface_hub import constants

    return str(constants.HF_HUB_CACHE)


def _ask_for_folder(checkpoint: Checkpoint) -> str:
    from huggingface_hub import try_to_load_from_cache

    with suppress(OSError, ValueError):  # an unreadable cache, or an id that the hub does not allow
        config = try_to_load_from_cache(checkpoint.hub, "config.json", revision=checkpoint.revision)
        if isinstance(config, str):
            return str(Path(config).parent)
    return NOT_CACHED
