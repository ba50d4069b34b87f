"""Making text that names the user's files name the copy's: a command, a variable, a generated file."""

import os
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from ctxrepair.fix.testing.inventory import Inventory

LARGEST_REWRITTEN = 2**25  # bytes; a large project's build.ninja
SNIFFED = 8000  # bytes that are searched for a NUL, as Git does to tell binary files

# An absolute path may follow a separator, `file://`, or a compiler's option such as `-I`.
_START = r"(?:(?<![\w./~}-])|(?<=file://)|(?<=[\s\"'=]-[A-Za-z])|(?<=^-[A-Za-z])|(?<=:-))/(?!/)"
PATH_START = re.compile(_START)
PATH_START_IN_SHELL = re.compile(rf"(?:(?<![\w./-])~|\$HOME|\$\{{HOME\}})/|{_START}")
NAME_END = re.compile(r"[/\s:;,&|()<>'\"`\]}]|\\n|\Z")
# Scripts and settings that tie an environment to its place, by any spelling of its path.
LAUNCHER = re.compile(r"(/\.?bin/[^/]+|\.pth|\.egg-link|editable[^/]*\.py|/pyvenv\.cfg|/direct_url\.json)$")


class Relocation:
    def __init__(self, inventory: Inventory, base: Path) -> None:
        self._inventory = inventory
        self._base = str(base)
        self._real = cache(os.path.realpath)
        # Other files are too many to search for every path, so they must hold a known spelling.
        self._spellings = {os.fsencode(inventory.root), *map(os.fsencode, inventory.tops[1:10])}
        shell_folder = Path(os.environ.get("PWD", "/"))
        for folder in (shell_folder, *shell_folder.parents):
            if self._real(folder) == inventory.root:
                self._spellings.add(bytes(folder))

    def of_command(self, command: str) -> str:
        return self._rewrite(command, PATH_START_IN_SHELL)

    def of_text(self, text: str) -> str:
        return self._rewrite(text, PATH_START)

    def of_file(self, path: str) -> bytes | None:
        """The new content of a generated text file, or None if it can stay as it is."""
        with Path(path).open("rb") as stream:
            content = stream.read(SNIFFED)
            if b"\0" in content or os.fstat(stream.fileno()).st_size > LARGEST_REWRITTEN:
                return None
            content += stream.read()
        if not LAUNCHER.search(path) and not any(spelling in content for spelling in self._spellings):
            return None
        rewritten = os.fsencode(self.of_text(os.fsdecode(content)))
        if rewritten == content or b"\0" in content:
            return None
        return rewritten

    def _rewrite(self, text: str, starts: re.Pattern[str]) -> str:
        pieces = []
        position = 0
        for start in starts.finditer(text):
            if start.start() >= position and (copied := self._copied_path_at(text, start.start())):
                end, replacement = copied
                pieces += [text[position : start.start()], replacement]
                position = end
        return "".join([*pieces, text[position:]])

    def _copied_path_at(self, text: str, start: int) -> tuple[int, str] | None:
        """Follow a path name by name until it enters something copied. Gives its end, and the copy's path."""
        for end in NAME_END.finditer(text, start + 1, start + 1000):
            written = text[start : end.start()]
            path = _plain(written)
            real = self._real(path)
            if self._inventory.covers(real):
                # Where it can, the path keeps its own escapes.
                if written[0] == "/" and path == real:
                    return end.start(), self._base + written
                return end.start(), self._base + real
            if end[0] == "\n" or (end[0] == "/" and not os.path.isdir(real)):  # noqa: PTH112
                break
        return None


def _plain(written: str) -> str:
    """A path without the escapes of a shell or a URL."""
    if os.path.lexists(written):
        return written
    path = re.sub(r"^(~|\$HOME|\$\{HOME\})", lambda _: str(Path.home()), written)
    return unquote(re.sub(r"\\(.)", r"\1", path)).replace("\0", "")
