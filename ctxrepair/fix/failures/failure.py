"""One failed test, one crash or one diagnostic."""

from dataclasses import dataclass
from typing import NamedTuple


class Frame(NamedTuple):
    path: str  # from the repository's root
    line: int


@dataclass(frozen=True)
class Failure:
    message: str  # what went wrong, without frames or quoted source
    frames: tuple[Frame, ...] = ()  # those in the repository, from where the root cause was raised outwards
    test: str = ""  # the name of the test
    suite: str = ""  # that of its class or its file
    definition: Frame | None = None  # of the test, if no frame lies in a file of tests
    is_diagnostic: bool = False  # a compiler or a linter names the very line
