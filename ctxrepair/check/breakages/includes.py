"""The headers that a file of C or C++ includes."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxrepair.index.texts import Texts

_INCLUDE = re.compile(r'\s*#\s*include\s*(?:"([^"]+)"|<([^>]+)>)')


class Include(NamedTuple):
    line: int
    written: str
    is_quoted: bool


class Headers:
    """The build's search paths are unknown, so an include means every file whose path ends in it."""

    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self._by_name: dict[str, list[str]] = {}
        for path in texts.snapshot.blobs:
            self._by_name.setdefault(posixpath.basename(path), []).append(path)

    def includes_in(self, path: str) -> Iterator[Include]:
        for number, line in enumerate(self._texts.lines(path) or (), 1):
            if "include" in line and (match := _INCLUDE.match(line)):
                yield Include(number, match[1] or match[2], bool(match[1]))

    def meant_by(self, include: Include, path: str) -> list[str]:
        namesakes = self._by_name.get(posixpath.basename(include.written), [])
        beside = posixpath.normpath(posixpath.join(path, "..", include.written))
        if include.is_quoted and beside in namesakes:
            return [beside]
        ending = "/" + re.sub(r"^(\.\.?/)+", "", include.written)
        return [header for header in namesakes if f"/{header}".endswith(ending)]

    def reached_from(self, path: str) -> set[str]:
        reached, latest = {path}, {path}
        while latest:
            self._texts.prepare(latest)
            found = set()
            for file in latest:
                for include in self.includes_in(file):
                    found.update(self.meant_by(include, file))
            latest = found - reached
            reached |= latest
        return reached - {path}
