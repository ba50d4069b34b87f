"""Which of the repository's files a printed path means. It may come from another folder or machine."""

import posixpath
import re
from collections.abc import Callable, Iterable

from ctxrepair.fix.failures.positions import Position

_PATH_AT_END = re.compile(r"""[^\s"'(<=]*$""")
_OTHER_PEOPLES = re.compile(
    r"node_modules/|node:internal/|/lib/(python|pypy)\d[\d.]*/|/Lib/|<frozen |/rustc/|/\.cargo/|/\.rustup/"
    r"|/pkg/mod/|/(go|go-?\d[\d.]*|libexec|x64)/src/(?![^/]*\.[^/]*/)|/usr/include/|sysdeps/"
)
_INSTALLED_PACKAGE = re.compile(r"/(?:site|dist)-packages/(.*)")


class PathFinder:
    def __init__(self, paths: Iterable[str], text_of: Callable[[str], str], folder: str = "") -> None:
        """`folder` is the user's, from the repository's root."""
        self.text_of = text_of
        self._folder = folder
        self._by_name: dict[str, list[str]] = {}
        for path in paths:
            self._by_name.setdefault(_last_word(path), []).append(path)

    def find(self, position: Position, clues: Iterable[str] = ()) -> str | None:
        """Of files that fit equally well, the one that holds the most `clues`, such as the test's name."""
        if position.package is None:
            fitting = self.files_at_end_of(position.before)
        else:
            fitting = self.files_in_package(position.package, position.before)
        if len(fitting) > 1:
            fitting = [path for path in fitting if self.text_of(path).count("\n") + 1 >= position.line]
        if len(fitting) > 1:
            return max(fitting, key=lambda path: sum(clue in self.text_of(path) for clue in clues))
        return fitting[0] if fitting else None

    def files_in_package(self, package: str, name: str) -> list[str]:
        """Kotlin's folders need not follow its packages."""
        namesakes = self._by_name.get(name, [])
        ending = posixpath.join("/", *package.split("."), name)
        if in_folder := [path for path in namesakes if f"/{path}".endswith(ending)]:
            return in_folder
        declaration = re.compile(rf"^package {re.escape(package)};?\s*$", re.MULTILINE)
        return [path for path in namesakes if declaration.search(self.text_of(path))]

    def files_at_end_of(self, text: str) -> list[str]:
        """A printed path may start above the repository's root, or below it."""
        printed = _path_at_end(text)
        namesakes = self._by_name.get(_last_word(printed), [])
        if not namesakes:
            return []
        if installed := _INSTALLED_PACKAGE.search(text):  # perhaps the project itself, as under tox
            return _sources_of_installed(installed[1], namesakes)
        if _OTHER_PEOPLES.search(text):
            return []
        from_here = posixpath.normpath(posixpath.join(self._folder, printed))
        if self._folder and from_here in namesakes:
            return [from_here]

        whole = [path for path in namesakes if re.search(rf"(?<![\w.-]){re.escape(path)}$", text)]
        relative = re.sub(r"^(\.\.?/)+", "", printed)
        deeper = [path for path in namesakes if path.endswith(f"/{relative}")]
        if relative in whole:
            return [relative, *deeper] if "/" not in relative else [relative]  # Go prints no folder at all
        if whole and not deeper:
            return [max(whole, key=len)]
        return deeper or _with_longest_common_end(printed, namesakes)


def _path_at_end(text: str) -> str:
    found = _PATH_AT_END.search(text[-300:])
    return found[0] if found else ""


def _last_word(path: str) -> str:
    return _path_at_end(path.rpartition("/")[2])


def _sources_of_installed(module: str, namesakes: list[str]) -> list[str]:
    if "/" not in module:
        return []
    return [path for path in namesakes if path == module or f"/{path}".endswith(f"/src/{module}")]


def _with_longest_common_end(printed: str, namesakes: list[str]) -> list[str]:
    """A container may hold one folder of the repository, as `/app`. A file's name alone proves nothing."""
    parts = printed.split("/")
    for start in range(1, len(parts) - 1):
        ending = "/".join(["", *parts[start:]])
        if fitting := [path for path in namesakes if path.endswith(ending)]:
            return fitting
    return []
