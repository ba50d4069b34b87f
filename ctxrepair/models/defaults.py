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
    """Of `fix`, beside the built-in one. To list a model under `[defaults]` is to name it."""
    if "fix" in catalog.own_defaults:
        return catalog.default_members
    if not download.has_libraries():
        return []
    names = [name for name in catalog.default_members if _is_here_or_agreed_once(catalog.find(name))]
    for name in catalog.own_models:
        with suppress(CtxError):  # a mistake in a model that was not asked for; `git ctx models` names it
            spec = catalog.find(name)
            if name not in names and not spec.is_encoder and _needs_no_download(spec):
                names.append(name)
    return names


def may_use_gpu_encoder(catalog: Catalog, spec: ModelSpec) -> bool:
    if "gpu_encoder" in catalog.own_defaults:
        return True
    return download.has_libraries() and _is_here_or_agreed_once(spec)


def require_here_or_agreed(spec: ModelSpec, option: str, may_ask: bool = True) -> None:
    """For a default that a command cannot do without. `option` is the one that names another model."""
    if not download.has_libraries():  # loading it will say what to install
        return
    if _needs_no_download(spec) or (may_ask and _can_offer() and _agrees_to_download(spec)):
        return
    raise CtxError(
        f"the default model, {spec.name}, is not downloaded ({hub.size_of(spec)}); "
        f"run `git ctx models pull {spec.name}`, or name a model with {option}"
    )


def _is_here_or_agreed_once(spec: ModelSpec) -> bool:
    """The user is asked about each model once, whatever comes of it."""
    if _needs_no_download(spec):
        return True
    asked_key = digest("asked", spec.checkpoint.hub)
    if notes.recall(asked_key, seconds=math.inf) or not _can_offer():
        return False
    notice(f"the model {spec.name} can add to these results")
    agreed = _agrees_to_download(spec)
    notes.keep(asked_key, "asked")
    if not agreed:
        notice(f"you will not be asked again; `git ctx models pull {shell_word(spec.name)}` downloads it")
    return agreed


def _needs_no_download(spec: ModelSpec) -> bool:
    """True of a folder that has gone missing too, so that this is reported. Never true of a server."""
    return bool(spec.checkpoint.folder) or download.is_here(spec)


def _can_offer() -> bool:
    return can_ask() and not hub.is_offline()


def _agrees_to_download(spec: ModelSpec) -> bool:
    return agrees(f"download {spec.name} ({spec.checkpoint}, {hub.size_of(spec)})?")
