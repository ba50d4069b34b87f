"""Source files as people save them, decoded so that encoding gives the same bytes back."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass

from ctxrepair.errors import CtxError

SNIFFED_CHARACTERS = 8000
# Random bytes are a tenth control codes, while real source may hold a stray NUL in a string.
MOST_CONTROL_CODES = 0.02

# UTF-32's marks start with UTF-16's, so they come first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_DECLARED_ENCODING = re.compile(rb"(?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")


class Unreadable(CtxError):
    """A file cannot be analysed. The message completes the sentence "PATH ...", as in "is binary"."""


@dataclass(frozen=True)
class Source:
    text: str  # with its own line ends, and without the byte order mark
    encoding: str
    mark: bytes

    def encode(self, text: str) -> bytes:
        """Another text, saved as this one was. Raises `UnicodeEncodeError` if the encoding cannot hold it."""
        return self.mark + text.encode(self.encoding)


def decode(content: bytes, known_encoding: str = "") -> Source:
    if content.startswith(b"version https://git-lfs.github.com/spec/"):
        raise Unreadable("is only a pointer to a file in Git LFS")
    mark = next((mark for mark in _MARKS if content.startswith(mark)), b"")
    body = content[len(mark) :]
    declared = _DECLARED_ENCODING.match(body, 0, 500)
    guesses = [
        _MARKS.get(mark, known_encoding or "utf-8"),
        *([declared[1].decode()] if declared else []),
        "cp1252",
    ]
    source = Source(body.decode("latin-1"), "latin-1", mark)  # holds any bytes at all
    for encoding in guesses:
        with suppress(ValueError, LookupError):
            if (text := body.decode(encoding)).encode(encoding) == body:
                source = Source(text, encoding, mark)
                break
    start = source.text[:SNIFFED_CHARACTERS]
    if "\0" in start and len(re.findall("[\0-\x08\x0e-\x1f]", start)) > MOST_CONTROL_CODES * len(start):
        raise Unreadable("is binary")
    return source
