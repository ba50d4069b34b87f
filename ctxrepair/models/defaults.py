"""Which models run when none is named. Nothing is downloaded for that unless the user has agreed to it."""

import math
from contextlib import suppress

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, shell_word
from ctxrepair.models import download, hub, notes
from ctxrepair.models.catalog import Catalog
from ctxrepair.models.spec import ModelSpec
from ctxrepair.questions import agrees, can_ask
from ctxrepair.store.cache import digest


def default_members(catalog: Catalog) -> list[str]:
    """Of `fix`, beside the built-in one."""
    if "fix" in catalog.own_defaults:
        return catalog.default_members
    names = [name for name in catalog.default_members if _is_here_or_agreed(catalog.find(name))]
    for name in catalog.own_models:
        with suppress(CtxError):  # a mistake in a model that was not asked for; `git ctx models` names it
            spec = catalog.find(name)
            if not spec.is_encoder and download.is_here(spec):
                names.append(name)
    return names


def may_use_gpu_encoder(catalog: Catalog, spec: ModelSpec) -> bool:
    return "gpu_encoder" in catalog.own_defaults or _is_here_or_agreed(spec)


def agrees_to_download(spec: ModelSpec) -> bool:
    return can_ask() and agrees(f"download {spec.name} ({spec.checkpoint}, {hub.size_of(spec)})?")


def _is_here_or_agreed(spec: ModelSpec) -> bool:
    """The user is asked about each model once, whatever comes of it."""
    if not download.has_libraries():
        return False
    if spec.checkpoint.folder or download.is_here(spec):  # a folder that is missing should be reported
        return True
    asked_key = digest("asked", spec.checkpoint.hub)
    if not can_ask() or notes.recall(asked_key, seconds=math.inf):
        return False
    notice(f"the model {spec.name} can add to these results")
    agreed = agrees_to_download(spec)
    notes.keep(asked_key, "asked")
    if not agreed:
        notice(f"you will not be asked again; `git ctx models pull {shell_word(spec.name)}` downloads it")
    return agreed
