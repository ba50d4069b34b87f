"""`impact`, `uses`, `fix` and `check` for programs. The command line and the MCP server are built on this.

    from ctxrepair.api import Workspace

    for result in Workspace("path/to/repo").impact("Cart#add").results:
        print(result.method.path, result.method.line, result.score, result.reasons)

Start at `Workspace`; the other names are the values that it returns.
Bad input raises `CtxError`. Notices go to stderr, unless `quiet()` collects them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ctxrepair.api.workspace import Workspace
from ctxrepair.errors import CtxError
from ctxrepair.feedback import quiet
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.report import CallLink, LineEdit, Report, Result
from ctxrepair.index.places import Place, PlaceKind

if TYPE_CHECKING:
    from ctxrepair.check.report import CheckReport
    from ctxrepair.fix.report import FixReport, ModelUse, Patch, Suggestion, TestRuns, Twin

MethodInfo = Place  # its name when every place was a method

__all__ = [
    "CallLink",
    "CheckReport",
    "CtxError",
    "FixReport",
    "LineEdit",
    "Location",
    "MethodInfo",
    "ModelUse",
    "Patch",
    "Place",
    "PlaceKind",
    "Reason",
    "ReasonKind",
    "Report",
    "Result",
    "Suggestion",
    "TestRuns",
    "Twin",
    "Workspace",
    "quiet",
]


def __getattr__(name: str) -> object:
    """The types of `fix` and `check` are imported at first use, so that `impact` does not pay for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    package = "check" if name == "CheckReport" else "fix"
    return getattr(import_module(f"ctxrepair.{package}.report"), name)
