"""Reading JSONL: one object a line, plain or gzipped."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from ctxrepair.errors import CtxError

_GZIP_MARK = b"\x1f\x8b"
_BLANK = "\ufeff\x1a \t\r\n"  # with the marks that Windows puts at the start and the end of a file


def read_jsonl(path: Path) -> Iterator[tuple[str, Any]]:
    """Each line's value, after its place as `path:line`."""
    try:
        with _open_text(path) as stream:
            for number, line in enumerate(stream, 1):
                if text := line.strip(_BLANK):
                    place = f"{path}:{number}"
                    yield place, _parse(text, place)
    except UnicodeError:
        raise CtxError(f"{path} is not UTF-8 text; save it as JSONL in UTF-8") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise CtxError(f"{path} is a damaged gzip file; copy or download it again") from None


@contextmanager
def _open_text(path: Path) -> Iterator[TextIO]:
    """The file is opened only once, since it may be a pipe."""
    with path.open("rb") as raw:
        stream: Any = raw
        if raw.peek(2).startswith(_GZIP_MARK):
            stream = gzip.GzipFile(fileobj=raw)
        encoding = "utf-8"
        if stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            encoding = "utf-16"
        with io.TextIOWrapper(stream, encoding) as text:
            yield text


def _parse(line: str, place: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise CtxError(f"{place} is not JSON ({error}); write one object a line") from None
