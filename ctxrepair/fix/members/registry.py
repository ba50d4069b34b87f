"""Opening members by name: the built-in one, or a model of `models.toml` by its format.

The neural members are imported late, so that `--models edits` does not pay for them.
"""

from collections.abc import Callable

from ctxrepair.errors import CtxError
from ctxrepair.fix.members.edits import engine
from ctxrepair.fix.members.member import Member, naming_if_unavailable
from ctxrepair.index.project import Project
from ctxrepair.repo.settings import Settings

BUILT_IN: dict[str, Callable[[Project, int], Member]] = {engine.NAME: engine.EditsMember}
BEAMS_OF_A_LONE_JUDGE = 5


def default_names() -> list[str]:
    from ctxrepair.models.catalog import load_catalog
    from ctxrepair.models.defaults import default_members

    return [*BUILT_IN, *default_members(load_catalog())]


def open_member(name: str, project: Project, depth: int, alone: bool = False) -> Member:
    """`depth` is the number of proposals wanted. A neural member makes as many as it has beams.

    Raises `ModelUnavailable` if the model cannot be had, and `CtxError` if there is no such model.
    """
    if name in BUILT_IN:
        return BUILT_IN[name](project, depth)

    from ctxrepair.fix.members.chat.asking import ChatMember
    from ctxrepair.models.catalog import load_catalog

    spec = load_catalog().find(name)
    if not spec.is_on_server:
        return load_member(name, project.settings, alone)
    with naming_if_unavailable(name):
        return ChatMember(spec, project)


def load_member(name: str, settings: Settings, alone: bool = False) -> Member:
    """A model that runs in this process: one of `models.toml`, or a folder from `train fix`.

    A judge that is `alone` has nothing to judge, so it writes lines of its own.
    """
    from ctxrepair.fix.members.causal import CausalMember
    from ctxrepair.fix.members.seq2seq import Seq2SeqMember
    from ctxrepair.models.catalog import load_catalog

    spec = load_catalog().find(name)
    if spec.is_encoder:
        raise CtxError(f"{name} is an encoder for `impact` and cannot fix; see `git ctx models`")
    if alone and spec.is_causal and not spec.beams:
        spec = spec._replace(beams=BEAMS_OF_A_LONE_JUDGE)
    with naming_if_unavailable(name):
        return CausalMember(spec, settings) if spec.is_causal else Seq2SeqMember(spec, settings)
