"""Why a method is in a report, as a value that a program can read. `wording` turns it into a sentence."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class ReasonKind(StrEnum):
    """The values appear in JSON, so they never change."""

    # History
    CHANGED_TOGETHER = "changed-together"
    FILES_CHANGED_TOGETHER = "files-changed-together"
    CHANGED_LATELY = "changed-lately"
    # One call apart
    CALLS_TARGET = "calls-target"
    CALLS_OVERRIDDEN = "calls-overridden"
    CALLED_BY_TARGET = "called-by-target"
    # Two calls apart
    COMMON_CALLEE = "common-callee"
    COMMON_CALLER = "common-caller"
    CALLS_THROUGH = "calls-through"
    CALLED_THROUGH = "called-through"
    # The same name
    OVERRIDES_TARGET = "overrides-target"
    OVERRIDDEN_BY_TARGET = "overridden-by-target"
    COMMON_BASE = "common-base"
    OVERLOAD = "overload"
    SAME_NAME = "same-name"
    # Text in common
    LOOK_ALIKE = "look-alike"
    SHARED_FIELDS = "shared-fields"
    SHARED_VARIABLES = "shared-variables"
    SHARED_NAMES = "shared-names"
    # Last resorts
    NEXT_IN_CLASS = "next-in-class"
    NEXT_IN_FILE = "next-in-file"
    SAME_CLASS = "same-class"
    SAME_FILE = "same-file"
    SIMILAR_WORDS = "similar-words"
    # Only from `check`
    OLD_ARGUMENTS = "old-arguments"
    CALLS_RENAMED = "calls-renamed"
    CALLS_REMOVED = "calls-removed"
    OLD_PARAMETERS = "old-parameters"
    FIELD_STILL_USED = "field-still-used"
    FIELD_NOT_USED = "field-not-used"
    LEFTOVER_CODE = "leftover-code"
    MISSING_ADDITION = "missing-addition"
    NOT_STAGED = "not-staged"
    USES_REMOVED = "uses-removed"
    USES_RENAMED = "uses-renamed"
    USES_MOVED = "uses-moved"
    USES_HIDDEN = "uses-hidden"
    NO_LONGER_EXPORTED = "no-longer-exported"
    NOT_INHERITED = "not-inherited"
    OVERRIDES_REMOVED = "overrides-removed"
    OVERRIDES_RENAMED = "overrides-renamed"
    OLD_PROTOTYPE = "old-prototype"
    UNKNOWN_KEYWORD = "unknown-keyword"
    NOT_IMPLEMENTED = "not-implemented"
    NOT_IMPORTED = "not-imported"
    REPLACED_TEXT = "replaced-text"
    STALE_NAME = "stale-name"
    MISSING_MEMBER = "missing-member"
    LAST_USE_GONE = "last-use-gone"
    USUAL_COMPANION = "usual-companion"
    # Uses
    REFERS_TO_TARGET = "refers-to-target"
    IMPORTS_TARGET = "imports-target"
    NAMES_TARGET = "names-target"
    # Tests, other files and declarations
    NAMED_AFTER = "named-after"
    MENTIONS = "mentions"
    ALSO_MENTIONS = "also-mentions"
    CHANGED_WITH_FILE = "changed-with-file"
    CHANGED_OFTEN = "changed-often"
    SIMILAR_FILE = "similar-file"
    NAMED_BY_TARGET = "named-by-target"
    HOLDS_TARGET = "holds-target"
    NAMED_BY_EDIT = "named-by-edit"
    DECLARES_TARGET = "declares-target"
    OVERRIDES_MEMBER = "overrides-member"
    # Only from `fix --locate`
    DIAGNOSED = "diagnosed"
    FAILS_HERE = "fails-here"
    IN_TRACE = "in-trace"
    CALLED_BY_FAILING_LINE = "called-by-failing-line"
    CALLED_BY_TEST = "called-by-test"
    REACHED_THROUGH = "reached-through"
    TEST_NAMED_AFTER = "test-named-after"
    HOLDS_MESSAGE = "holds-message"
    WORDS_OF_FAILURE = "words-of-failure"
    UNCOMMITTED = "uncommitted"


class Location(NamedTuple):
    path: str  # from the repository's root
    line: int


@dataclass(frozen=True)
class Reason:
    """A kind sets only the fields that its sentence needs."""

    kind: ReasonKind
    location: Location | None = None  # of the call, the code or the third method that it speaks of
    names: tuple[str, ...] = ()  # of methods, fields or other identifiers
    count: int | None = None  # commits that changed both
    total: int | None = None  # commits that changed the target
    includes_overloads: bool = False  # in those counts, since history does not tell overloads apart
    commit: str | None = None  # the newest one that it speaks of
    share: float = 0  # of the code that is the same
    test: str | None = None  # the name of the test that `location` is in

    def to_json(self) -> dict[str, object]:
        fields: dict[str, object] = {"kind": self.kind.value}
        if self.location:
            fields |= self.location._asdict()
        optional = {
            "names": list(self.names),
            "count": self.count,
            "total": self.total,
            "includes_overloads": self.includes_overloads,
            "commit": self.commit,
            "share": round(self.share, 4),
            "test": self.test,
        }
        for key, value in optional.items():
            if value:
                fields[key] = value
        return fields
