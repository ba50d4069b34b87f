"""The sentence for each kind of reason, of `impact` and of `check`. "It" is always the target."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from ctxrepair.feedback import plural
from ctxrepair.impact.reasons import Reason, ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.places import Place

COMMIT_ID_LENGTH = 7  # as Git abbreviates them
MOST_NAMES_LISTED = 2
LONGEST_TEST_NAME = 50  # characters


def result_of(place: Place, score: float, target: Place, reasons: Sequence[Reason]) -> Result:
    return Result(place, score, target, sentences(reasons), reason_details=tuple(reasons))


def sentences(reasons: Iterable[Reason]) -> tuple[str, ...]:
    return tuple(map(sentence, reasons))


def sentence(reason: Reason) -> str:
    names = _listed(reason.names)
    at_line = f" at line {reason.location.line}" if reason.location else ""
    commit = (reason.commit or "")[:COMMIT_ID_LENGTH]

    match reason.kind:
        case ReasonKind.CHANGED_TOGETHER:
            commits = f"{reason.count} of {plural(reason.total or 0, 'commit')}"
            if reason.includes_overloads:
                commits += " (overloads included)"
            return f"changed together in {commits}, last in {commit}"
        case ReasonKind.FILES_CHANGED_TOGETHER:
            return f"their files changed together in {reason.count} commits"
        case ReasonKind.CHANGED_LATELY:
            return f"changed lately, in {commit}"

        case ReasonKind.CALLS_TARGET:
            return f"calls it{at_line}"
        case ReasonKind.CALLS_OVERRIDDEN:
            return f"calls it through the method that it overrides{at_line}"
        case ReasonKind.CALLED_BY_TARGET:
            return f"called by it{at_line}"

        case ReasonKind.COMMON_CALLEE:
            return f"both call {names}"
        case ReasonKind.COMMON_CALLER:
            return f"both are called by {names}"
        case ReasonKind.CALLS_THROUGH:
            return f"calls it through {names}"
        case ReasonKind.CALLED_THROUGH:
            return f"called by it through {names}"

        case ReasonKind.OVERRIDES_TARGET:
            return "overrides it"
        case ReasonKind.OVERRIDDEN_BY_TARGET:
            return "overridden by it"
        case ReasonKind.COMMON_BASE:
            return f"both override {names}"
        case ReasonKind.OVERLOAD:
            return "an overload of it"
        case ReasonKind.SAME_NAME:
            return "has the same name"

        case ReasonKind.LOOK_ALIKE:
            return f"look-alike code ({reason.share:.0%} the same)"
        case ReasonKind.SHARED_FIELDS:
            return f"shares {_noun('field', reason.names)} {names}"
        case ReasonKind.SHARED_VARIABLES:
            return f"shares {_noun('variable', reason.names)} {names}"
        case ReasonKind.SHARED_NAMES:
            return f"both use {names}"

        case ReasonKind.NEXT_IN_CLASS:
            return "next to it in the same class"
        case ReasonKind.NEXT_IN_FILE:
            return "next to it in the same file"
        case ReasonKind.SAME_CLASS:
            return "in the same class"
        case ReasonKind.SAME_FILE:
            return "in the same file"
        case ReasonKind.SIMILAR_WORDS:
            return "no direct link; ranked by its own and its neighbours' words"

        case ReasonKind.OLD_ARGUMENTS:
            return f"still calls it with the old arguments,{at_line}"
        case ReasonKind.CALLS_RENAMED:
            return f"still calls it{at_line}, but it is now {names}"
        case ReasonKind.CALLS_REMOVED:
            return f"still calls it{at_line}, but it is gone"
        case ReasonKind.OLD_PARAMETERS:
            return "overrides it with the old parameters"
        case ReasonKind.FIELD_STILL_USED:
            return f"still uses field {names}"
        case ReasonKind.FIELD_NOT_USED:
            return f"does not use field {names}"
        case ReasonKind.LEFTOVER_CODE:
            return f"the code you changed is still here,{at_line}"
        case ReasonKind.MISSING_ADDITION:
            return f"what you added is missing here,{at_line}"
        case ReasonKind.NOT_STAGED:
            return "edited, but not staged"
        case ReasonKind.USES_REMOVED:
            return f"still uses it{at_line}, but it is gone"
        case ReasonKind.USES_RENAMED:
            return f"still uses it{at_line}, but it is now {names}"
        case ReasonKind.USES_MOVED:
            return f"still uses it{at_line}, but it is now in {names}"
        case ReasonKind.USES_HIDDEN:
            return f"still uses it{at_line}, but it is no longer visible from here"
        case ReasonKind.NO_LONGER_EXPORTED:
            return f"still takes {names} from it{at_line}, but that is no longer exported"
        case ReasonKind.NOT_INHERITED:
            heir, base = (_listed((name,)) for name in reason.names)
            return f"still needs it{at_line}, but {heir} no longer inherits from {base}"
        case ReasonKind.OVERRIDES_REMOVED:
            return "still overrides it, but it is gone"
        case ReasonKind.OVERRIDES_RENAMED:
            return f"still overrides it, but it is now {names}"
        case ReasonKind.OLD_PROTOTYPE:
            return f"still declares it with the old parameters,{at_line}"
        case ReasonKind.UNKNOWN_KEYWORD:
            return f"still passes {names}{at_line}, which it no longer takes"
        case ReasonKind.NOT_IMPLEMENTED:
            return f"does not implement {names}"
        case ReasonKind.NOT_IMPORTED:
            return f"uses {names}{at_line} without importing it"
        case ReasonKind.REPLACED_TEXT:
            return f"the text that you replaced is still here,{at_line}"
        case ReasonKind.STALE_NAME:
            return f"still mentions {names}{at_line}"
        case ReasonKind.MISSING_MEMBER:
            return f"lists {_listed(reason.names[1:])}, but not {_listed(reason.names[:1])}"
        case ReasonKind.LAST_USE_GONE:
            return f"the last use of {names} is gone"
        case ReasonKind.USUAL_COMPANION:
            return f"changed in {reason.count} of {plural(reason.total or 0, 'commit')} like this one"

        case ReasonKind.REFERS_TO_TARGET:
            return f"uses it{at_line}"
        case ReasonKind.IMPORTS_TARGET:
            return f"imports it{at_line}"
        case ReasonKind.NAMES_TARGET:
            return f"has its name{at_line}"

        case ReasonKind.NAMED_AFTER:
            return f"named after {names}"
        case ReasonKind.MENTIONS:
            if reason.test:
                return f"mentions {names}{at_line}, in {_test_name(reason.test)}"
            return f"mentions {names}{at_line}"
        case ReasonKind.ALSO_MENTIONS:
            return f"also mentions {names}"
        case ReasonKind.CHANGED_WITH_FILE:
            commits = f"{reason.count} of {plural(reason.total or 0, 'commit')}"
            return f"changed with {names} in {commits}, last in {commit}"
        case ReasonKind.CHANGED_OFTEN:
            return f"changed in {reason.count} of the last {plural(reason.total or 0, 'commit')}"
        case ReasonKind.SIMILAR_FILE:
            return "no direct link; ranked by its path, its words and its history"
        case ReasonKind.NAMED_BY_TARGET:
            return f"named by it{at_line}"
        case ReasonKind.HOLDS_TARGET:
            return "the type that holds it"
        case ReasonKind.NAMED_BY_EDIT:
            return "named in the changed lines"
        case ReasonKind.DECLARES_TARGET:
            return "declares it"
        case ReasonKind.OVERRIDES_MEMBER:
            return f"overrides {names}"

        case ReasonKind.DIAGNOSED:
            return f"reported{at_line}: {names}"
        case ReasonKind.FAILS_HERE:
            return f"fails{at_line}"
        case ReasonKind.IN_TRACE:
            return f"in the stack trace{at_line}"
        case ReasonKind.CALLED_BY_FAILING_LINE:
            return "called by the line that fails"
        case ReasonKind.CALLED_BY_TEST:
            return "called by the test"
        case ReasonKind.REACHED_THROUGH:
            return f"reached through {names}"
        case ReasonKind.TEST_NAMED_AFTER:
            return f"the test is named after {names}"
        case ReasonKind.HOLDS_MESSAGE:
            return f"holds the text of the message{at_line}"
        case ReasonKind.WORDS_OF_FAILURE:
            return f"shares the {_noun('word', reason.names)} {names} with the failure"
        case ReasonKind.UNCOMMITTED:
            return f"has an uncommitted change{at_line}"
        case _:
            assert_never(reason.kind)


def _listed(names: tuple[str, ...]) -> str:
    if len(names) <= MOST_NAMES_LISTED:
        return " and ".join(names)
    return f"{', '.join(names[:MOST_NAMES_LISTED])} and {len(names) - MOST_NAMES_LISTED} more"


def _test_name(name: str) -> str:
    """Some frameworks name a test with a whole sentence."""
    if name.isidentifier():
        return name
    if len(name) > LONGEST_TEST_NAME:
        return f'"{name[:LONGEST_TEST_NAME]}..."'
    return f'"{name}"'


def _noun(singular: str, names: tuple[str, ...]) -> str:
    return singular if len(names) == 1 else f"{singular}s"
