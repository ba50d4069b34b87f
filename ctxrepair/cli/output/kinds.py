"""The kinds of warning as a pull request names them: each is a rule in SARIF and a title of annotations."""

from typing import NamedTuple

from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result


class WarningKind(NamedTuple):
    id: str  # code scanning tracks alerts by it, so it never changes
    title: str
    description: str
    reasons: tuple[ReasonKind, ...] = ()


LEFT_UNCHANGED = WarningKind(
    "left-unchanged",
    "May need this change too",
    "This edit probably needs a matching change in code that was left as it was.",
)
KINDS = (
    LEFT_UNCHANGED,
    WarningKind(
        "broken-use",
        "Uses what is gone",
        "Something was removed, renamed, moved or hidden, and is still imported or used as it was.",
        (
            ReasonKind.CALLS_REMOVED,
            ReasonKind.CALLS_RENAMED,
            ReasonKind.USES_REMOVED,
            ReasonKind.USES_RENAMED,
            ReasonKind.USES_MOVED,
            ReasonKind.USES_HIDDEN,
            ReasonKind.NO_LONGER_EXPORTED,
            ReasonKind.NOT_INHERITED,
        ),
    ),
    WarningKind(
        "broken-call",
        "A call no longer fits",
        "The parameters changed, and a call still passes the old number of arguments or an old keyword.",
        (ReasonKind.OLD_ARGUMENTS, ReasonKind.UNKNOWN_KEYWORD, ReasonKind.OLD_PROTOTYPE),
    ),
    WarningKind(
        "broken-implementation",
        "An implementation no longer fits",
        "An interface or a base class changed, and a type that implements it did not.",
        (
            ReasonKind.NOT_IMPLEMENTED,
            ReasonKind.OLD_PARAMETERS,
            ReasonKind.OVERRIDES_REMOVED,
            ReasonKind.OVERRIDES_RENAMED,
        ),
    ),
    WarningKind(
        "missing-import",
        "Not imported",
        "New code uses one of the project's names without importing it.",
        (ReasonKind.NOT_IMPORTED,),
    ),
    WarningKind(
        "replaced-text",
        "The replaced text is still elsewhere",
        "Text that this change replaced survives in another place.",
        (ReasonKind.REPLACED_TEXT,),
    ),
    WarningKind(
        "stale-name",
        "An old name is still mentioned",
        "A name, option, path or version that this change retired is still mentioned.",
        (ReasonKind.STALE_NAME,),
    ),
    WarningKind(
        "missing-member",
        "A new member is not listed",
        "A switch, table or list holds the siblings of a new member, but not that member.",
        (ReasonKind.MISSING_MEMBER,),
    ),
    WarningKind(
        "unused-definition",
        "No longer used",
        "This change removed the last use of a definition that is still there.",
        (ReasonKind.LAST_USE_GONE,),
    ),
    WarningKind(
        "usual-companion",
        "A file usually changes too",
        "A file that goes with such changes in this project was left as it was.",
        (ReasonKind.USUAL_COMPANION,),
    ),
)


def kind_of(warning: Result) -> WarningKind:
    for kind in KINDS:
        if warning.cause and warning.cause.kind in kind.reasons:
            return kind
    return LEFT_UNCHANGED
