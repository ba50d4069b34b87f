"""One thing that a failure or a hint says is wrong."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Kind(StrEnum):
    NOTHING = auto()  # words that only look like a symptom

    # A value, of the type `actual`, was unfit for its `use`.
    NULL = auto()
    WRONG_TYPE = auto()  # `expected` is the type that was needed
    MISSING_AWAIT = auto()
    MISSING_CALL = auto()
    NOT_CALLABLE = auto()
    IMMUTABLE = auto()

    # `name` is the key, the index or the name. `expected` is what the message thinks was meant.
    MISSING_KEY = auto()
    BAD_INDEX = auto()
    UNKNOWN_NAME = auto()
    UNKNOWN_MEMBER = auto()  # of the type `actual`, or of the expression `subject`
    UNKNOWN_KEYWORD = auto()  # of the function `subject`

    # `name` is the function, and `subject` the parameter that got no value.
    ARGUMENT_COUNT = auto()  # it is not known which of the next two
    TOO_FEW_ARGUMENTS = auto()
    TOO_MANY_ARGUMENTS = auto()

    ZERO_DIVISION = auto()
    EMPTY = auto()  # something needed at least one element
    CHANGED_IN_LOOP = auto()
    ENDLESS = auto()

    # A test got the value `actual` for `expected`. The kinds after the first tell how the two differ.
    MISMATCH = auto()
    OFF_BY_ONE = auto()
    WRONG_SIGN = auto()
    WRONG_FACTOR = auto()  # `name` is the factor
    LOST_FRACTION = auto()
    NOT_ROUNDED = auto()
    INVERTED = auto()
    WRONG_CASE = auto()
    WHITESPACE = auto()
    WRONG_ORDER = auto()
    MISSING_ELEMENT = auto()
    DUPLICATES = auto()
    NO_RESULT = auto()

    # The cure itself is named.
    WANTED_CODE = auto()  # `expected` should stand in the place of `actual`; either may be unknown
    SWAPPED = auto()


class Use(StrEnum):
    """What the code did with a value."""

    UNKNOWN = ""
    MEMBER = auto()  # `name` was read from it
    INDEXED = auto()
    INDEX = auto()
    ITERATED = auto()
    CALLED = auto()
    ARGUMENT = auto()  # of the function `name`
    LEFT = auto()  # of the operator `name`
    RIGHT = auto()


@dataclass(frozen=True)
class Symptom:
    """What is not known is empty. `Kind` tells what the fields mean for each kind."""

    kind: Kind
    name: str = ""
    subject: str = ""  # the expression at fault, as the message spells it
    expected: str = ""
    actual: str = ""
    use: Use = Use.UNKNOWN
    guessed: bool = False  # it may be chance, as when 3 comes for 4, or a word of prose may be no code
