"""A user's file as text, in such a way that the text can be saved as the same bytes again."""

import codecs
import re
from dataclasses import dataclass

from ctxrepair.errors import CtxError

SNIFFED_CHARACTERS = 8000
# Random bytes are a tenth control codes, while real source may hold a stray NUL in a string.
MOST_CONTROL_CODES = 0.02
LFS_POINTER = b"version https://git-lfs.github.com/spec/"

# UTF-32's marks start with UTF-16's, so they come first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "",  # editors keep this one even when they save in another encoding
}
# Python's, unless it names what is tried first anyway.
_CODING_LINE = re.compile(rb"(?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*+(?!(?i:utf.?8|ascii))([-\w.]+)")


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
    """Every file that a user supplies is read through this. `known_encoding` comes from Git's attributes."""
    mark = next(filter(content.startswith, _MARKS), b"")
    body = content.removeprefix(mark)
    encoding = _encoding_of(body, _MARKS.get(mark, known_encoding))
    source = Source(body.decode(encoding), encoding, mark)
    if content.startswith(LFS_POINTER):
        raise Unreadable("is only a pointer to a file in Git LFS")
    if _is_binary(source.text):
        raise Unreadable("is binary")
    return source


def split_lines(text: str) -> tuple[str, ...]:
    """A file's lines as Git counts them: only LF ends one."""
    if not text:
        return ()
    return tuple(text.replace("\r\n", "\n").removesuffix("\n").split("\n"))


def _encoding_of(body: bytes, declared: str) -> str:
    if not declared and _is_utf8(body):  # most files, which spares a query the import
        return "utf-8"
    from charset_normalizer import from_bytes

    # Source has too little prose for statistics: left to them, a lone `ñ` comes out as Polish.
    # So the library reads no sample, and only says which of these the bytes are valid in.
    candidates = [declared] if declared else [_legacy_encoding(body)]
    match = from_bytes(body, steps=1, chunk_size=1, threshold=10, cp_isolation=candidates).best()
    if match and body.decode(match.encoding).encode(match.encoding) == body:
        return match.encoding
    return "latin-1"  # holds any bytes at all


def _is_utf8(body: bytes) -> bool:
    try:
        body.decode()
    except UnicodeDecodeError:
        return False
    return True


def _legacy_encoding(body: bytes) -> str:
    coding_line = _CODING_LINE.match(body, 0, 500)
    return coding_line[1].decode() if coding_line else "cp1252"


def _is_binary(text: str) -> bool:
    start = text[:SNIFFED_CHARACTERS]
    return "\0" in start and len(re.findall("[\0-\x08\x0e-\x1f]", start)) > MOST_CONTROL_CODES * len(start)
