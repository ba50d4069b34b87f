"""The `Placement` of each file of a snapshot."""

import re

from ctxrepair.index.imports.manifests import Manifests, folder_of, joined, lookup, table_at
from ctxrepair.index.imports.node import NodeLayout
from ctxrepair.index.imports.placement import Placement, Rewrite
from ctxrepair.index.imports.python import PythonLayout
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.language import Language, dotted
from ctxrepair.syntax.languages.go import module_of_import
from ctxrepair.syntax.languages.rust import module_path

_GO_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_NOWHERE_SPECIAL = Placement()


class Layout:
    def __init__(self, snapshot: Snapshot) -> None:
        self.manifests = Manifests(snapshot)
        self._node = NodeLayout(self.manifests)
        self._python = PythonLayout(snapshot, self.manifests)

    def place(self, path: str, language: Language) -> Placement:
        match language.family:
            case "ecmascript":
                return self._node.place(path)
            case "python":
                return self._python.place(path)
            case "go":
                return _place_in_go_module(path, self.manifests)
            case "rust":
                return _place_in_crate(path, self.manifests)
            case _:  # the file itself declares its package
                return _NOWHERE_SPECIAL


def _place_in_go_module(path: str, manifests: Manifests) -> Placement:
    go_mod = manifests.nearest(path, "go.mod")
    module = _GO_MODULE.search(manifests.text(go_mod)) if go_mod else None
    if not go_mod or not module:
        return _NOWHERE_SPECIAL
    below_module = folder_of(path).removeprefix(folder_of(go_mod)).lstrip("/")
    return Placement((module_of_import(joined(module[1], below_module)),))


def _place_in_crate(path: str, manifests: Manifests) -> Placement:
    own_module = dotted(*module_path(path))
    manifest = manifests.nearest(path, "Cargo.toml")
    if not manifest:
        return Placement((), (Rewrite("crate", module_path(path)[0]),))
    cargo, folder = manifests.data(manifest), folder_of(manifest)

    library = joined(folder, str(lookup(cargo, "lib", "path") or "src/lib.rs"))
    name = str(lookup(cargo, "lib", "name") or lookup(cargo, "package", "name") or "").replace("-", "_")
    public_name = Rewrite(dotted(*module_path(library)), name).apply(own_module) if name else None

    rewrites = [Rewrite("crate", dotted(*module_path(root))) for root in _crate_roots(path, folder, cargo)]
    for alias, dependency in table_at(cargo, "dependencies").items():
        if isinstance(real_name := lookup(dependency, "package"), str):
            rewrites.append(Rewrite(alias.replace("-", "_"), real_name.replace("-", "_")))
    return Placement((public_name,) if public_name else (), tuple(dict.fromkeys(rewrites)))


def _crate_roots(path: str, folder: str, cargo: object) -> list[str]:
    """The files at which `crate::` may start, of the library and the programs in a folder around the file."""
    targets = [lookup(cargo, "lib")]
    if isinstance(programs := lookup(cargo, "bin"), list):
        targets += programs
    roots = [joined(folder, "src/lib.rs")]
    for target in targets:
        if isinstance(written := lookup(target, "path"), str):
            roots.append(joined(folder, written))
    around = [root for root in roots if path.startswith(folder_of(root))]
    # A test or an example is a crate of its own.
    return sorted(around, key=len, reverse=True) or [path, joined(folder_of(path), "main.rs")]
