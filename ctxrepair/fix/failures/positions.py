"""The file and line that one line of output names, in any tool's spelling."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from ctxrepair.syntax.languages import EXTENSIONS

_EXTENSION = "|".join(extension for extensions in EXTENSIONS.values() for extension in extensions)
_POSITION = re.compile(
    rf"""\.(?:{_EXTENSION})(?P<end>) (?:\?[\w=&.]*)? (?:
        :(?P<colons>\d{{1,9}}) (?P<column>[:.]\d+)?       # a.go:42 and a.go:42:7
      | (?::\ ?)?[(\[](?P<brackets>\d{{1,9}}) (?P<pair>,\ ?\d+)? [,\d]* [)\]]  # a.ts(42,7), A.java:[42,7]
      | ",\ line\ (?P<python>\d{{1,9}})
      | :[^\W\d]+\ (?P<dotnet>\d{{1,9}})                  # A.cs:line 42, in the user's language
      | [:,]\ ?line[= ](?P<named>\d{{1,9}})               # GitHub's annotations, and ESLint's compact form
    )""",
    re.VERBOSE,
)
# at app//com.acme.Cart$1.add(Cart.java:12), where a module or class loader may precede the class.
_JVM_FRAME = re.compile(
    r"(?:^|[\s/])(?P<method>(?:[\w$]+\.)+[\w$<>][\w$<> -]*)"
    r"\((?P<file>[\w$-]+\.(?:java|kt)):(?P<line>\d{1,9})\)"
)


class Position(NamedTuple):
    before: str  # the line up to the end of the path, with forward slashes; a path may hold spaces
    line: int
    after: str
    has_column: bool = False
    package: str | None = None  # of a frame on the JVM, whose `before` is only the file's name


def position_in(text: str) -> Position | None:
    """The first, if there are several."""
    found = _POSITION.search(text)
    if found is None:
        return None
    if frame := _JVM_FRAME.search(text):
        package = ".".join(frame["method"].split(".")[:-2])
        return Position(frame["file"], int(frame["line"]), "", package=package)
    line = found["colons"] or found["brackets"] or found["python"] or found["dotnet"] or found["named"]
    has_column = bool(found["column"] or found["pair"] or found["named"])
    return Position(as_path(text[: found.start("end")]), int(line), text[found.end() :], has_column)


def as_path(text: str) -> str:
    if "file://" in text:
        text = unquote(text)
    return re.sub(r"\\+", "/", text)


def is_source_path(text: str) -> bool:
    return text.rpartition(".")[2] in _EXTENSION.split("|")
