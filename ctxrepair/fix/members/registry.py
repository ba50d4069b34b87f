"""Opening members by name: the built-in one, or a model of `models.toml` by its format.

The neural members are imported late, so that `--models edits` does not pay for them.
"""

from collections.abc import Callable

from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.fix.members.edits import engine
from ctxrepair.fix.members.member import Member
from ctxrepair.index.project import Project
from ctxrepair.repo.settings import Settings

BUILT_IN: dict[str, Callable[[Project, int], Member]] = {engine.NAME: engine.EditsMember}


def default_names() -> list[str]:
    from ctxrepair.models.catalog import load_catalog
    from ctxrepair.models.defaults import default_members

    return [*BUILT_IN, *default_members(load_catalog())]


def open_member(name: str, project: Project, depth: int) -> Member:
    """`depth` is the number of proposals wanted. A neural member makes as many as it has beams."""
    if name in BUILT_IN:
        return BUILT_IN[name](project, depth)
    return load_member(name, project.settings)


def load_member(name: str, settings: Settings) -> Member:
    """A model of `models.toml`, or a folder from `train fix`.

    Raises `ModelUnavailable` if the model cannot be had, and `CtxError` if there is no such model.
    """
    from ctxrepair.fix.members.causal import CausalMember
    from ctxrepair.fix.members.seq2seq import Seq2SeqMember
    from ctxrepair.models.catalog import load_catalog

    by_format: dict[str, Callable[..., Member]] = {
        "marked": Seq2SeqMember,
        "t5apr": Seq2SeqMember,
        "infill": Seq2SeqMember,
        "causal": CausalMember,
    }
    spec = load_catalog().find(name)
    if spec.is_encoder:
        raise CtxError(f"{name} is an encoder for `impact` and cannot fix; see `git ctx models`")
    try:
        return by_format[spec.format](spec, settings)
    except ModelUnavailable as problem:
        raise ModelUnavailable(f"cannot use {name}: {problem}") from problem
