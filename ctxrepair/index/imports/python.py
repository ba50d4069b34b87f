"""Where the files of Python belong: which folders are on `sys.path`."""

import sys

from ctxrepair.index.imports.manifests import (
    Manifests,
    folder_of,
    folders_above,
    joined,
    lookup,
    strings_in,
)
from ctxrepair.index.imports.placement import TENTATIVE, Placement, Rewrite
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.language import dotted

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_ROOT_SETTINGS = (
    ("setuptools", "package-dir", ""),
    ("setuptools", "packages", "find", "where"),
    ("pytest", "ini_options", "pythonpath"),
    ("pytest", "pythonpath"),
    ("maturin", "python-source"),
    ("pdm", "build", "package-dir"),
)


class PythonLayout:
    def __init__(self, snapshot: Snapshot, manifests: Manifests) -> None:
        self._snapshot = snapshot
        self._manifests = manifests
        self._roots: dict[str, list[str]] = {}

    def place(self, path: str) -> Placement:
        folder = folder_of(path)
        top_package = self._top_package(path)
        own_root = folder_of(top_package) if top_package else folder  # a script imports from beside itself
        declared = self._declared_roots(folder)

        rewrites = [Rewrite("", _dotted(root)) for root in dict.fromkeys([own_root, *declared]) if root]
        if top_package:  # whose files may be run as scripts all the same
            for inner in dict.fromkeys((folder, top_package)):
                rewrites.append(Rewrite("", TENTATIVE + _dotted(inner)))
        return Placement(_module_names(path, own_root, bool(top_package), declared), tuple(rewrites))

    def _top_package(self, path: str) -> str:
        """The outermost folder around a file that has an `__init__.py`."""
        top = ""
        for folder in folders_above(path):
            if f"{folder}/__init__.py" in self._snapshot.blobs:
                top = folder
        return top

    def _roots_declared_in(self, folder: str) -> list[str]:
        if not any(joined(folder, name) in self._manifests.paths for name in _MANIFESTS):
            return []
        roots = [".", "src"]
        if (pyproject := joined(folder, "pyproject.toml")) in self._manifests.paths:
            tools = lookup(self._manifests.data(pyproject), "tool")
            for setting in _ROOT_SETTINGS:
                roots += strings_in(lookup(tools, *setting))
        return [joined(folder, root) for root in roots]

    def _declared_roots(self, folder: str) -> list[str]:
        """Those that a folder lies in, the innermost first."""
        if folder not in self._roots:
            around = [folder, *folders_above(folder)]
            declared = set()
            for above in around:
                declared.update(self._roots_declared_in(above))
            self._roots[folder] = [above for above in around if above in declared]
        return self._roots[folder]


def _module_names(path: str, own_root: str, in_package: bool, declared_roots: list[str]) -> tuple[str, ...]:
    """A folder without `__init__.py` may be on the path or be a namespace, so each of them starts a name."""
    roots = [*folders_above(own_root), *declared_roots]
    if in_package:
        roots.append(own_root)
    module = path.rpartition(".")[0].removesuffix("/__init__") if path.endswith((".py", ".pyw")) else path
    names = [_dotted(module)]
    for root in filter(None, roots):
        name = _dotted(module.removeprefix(root))
        if name and name.partition(".")[0] not in sys.stdlib_module_names:
            names.append(name)
    return tuple(dict.fromkeys(names))


def _dotted(path: str) -> str:
    return dotted(*path.split("/"))
