"""Reading build manifests. They are never run, and one that cannot be read counts as empty."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ctxrepair.feedback import notice
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.text import Unreadable, decode

_ENDINGS = (".json", ".toml", "go.mod", "setup.py", "setup.cfg")
_MANIFEST = re.compile(
    r"(^|/)(package\.json|go\.mod|Cargo\.toml|pyproject\.toml|setup\.(py|cfg))$|[jt]sconfig.*\.json$"
)


def manifest_paths(snapshot: Snapshot) -> list[str]:
    return sorted(path for path in snapshot.blobs if path.endswith(_ENDINGS) and _MANIFEST.search(path))


def layout_inputs(snapshot: Snapshot) -> list[str]:
    """All that the files' placements depend on, for the key of an index."""
    packages = sorted(path for path in snapshot.blobs if path.endswith("/__init__.py"))
    return packages + [f"{path} {snapshot.blobs[path]}" for path in manifest_paths(snapshot)]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def folders_above(path: str) -> Iterator[str]:
    """The innermost first, and last the root, which is empty."""
    while path:
        path = folder_of(path)
        yield path


def joined(folder: str, relative: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, relative))
    return "" if path == "." else path


def lookup(data: object, *keys: str) -> object:
    """A nested value, or None where the data has another shape."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table_at(data: object, *keys: str) -> dict[str, Any]:
    found = lookup(data, *keys)
    return found if isinstance(found, dict) else {}


def strings_in(data: object) -> list[str]:
    """Itself, or all those in a list or a table, however deep."""
    if isinstance(data, str):
        return [data]
    if isinstance(data, dict):
        data = list(data.values())
    strings = []
    for item in data if isinstance(data, list) else ():
        strings += strings_in(item)
    return strings


class Manifests:
    """Each is read when a file's placement first needs it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.paths = dict.fromkeys(manifest_paths(snapshot))
        self._contents: dict[str, bytes | None] | None = None
        self._data: dict[str, object] = {}
        self._broken: list[str] = []

    def nearest(self, path: str, name: str) -> str | None:
        """The manifest of that name in the innermost folder around a file."""
        for folder in folders_above(path):
            if (manifest := joined(folder, name)) in self.paths:
                return manifest
        return None

    def text(self, path: str) -> str:
        if self._contents is None:
            self._contents = self._snapshot.read_many(self.paths)
        try:
            return decode(self._contents.get(path) or b"").text
        except Unreadable:
            self._broken.append(path)
            return ""

    def data(self, path: str) -> object:
        """Of TOML, or of JSON with the comments that TypeScript allows."""
        if path not in self._data:
            self._data[path] = self._parse(path)
        return self._data[path]

    def _parse(self, path: str) -> object:
        import tomllib

        import pyjson5

        text = self.text(path)
        try:
            return tomllib.loads(text) if path.endswith(".toml") else pyjson5.decode(text.strip() or "{}")
        except (tomllib.TOMLDecodeError, pyjson5.Json5Exception, RecursionError):
            self._broken.append(path)
            return {}

    def report_broken(self) -> None:
        if broken := sorted(set(self._broken)):
            others = f" and {len(broken) - 1} more" if len(broken) > 1 else ""
            notice(f"could not parse {broken[0]}{others}, so the imports that rest on it are guessed")
