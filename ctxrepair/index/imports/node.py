"""Where the files of JavaScript and TypeScript belong, by `package.json` and `tsconfig.json`."""

import re
from functools import cached_property

from ctxrepair.index.imports.manifests import (
    Manifests,
    folder_of,
    folders_above,
    joined,
    lookup,
    strings_in,
    table_at,
)
from ctxrepair.index.imports.placement import Placement, Rewrite
from ctxrepair.syntax.languages.javascript_modules import PACKAGE, module_of_package, module_of_path

LONGEST_EXTENDS = 8  # configurations in a row; it also ends a cycle

_ENTRY_FIELDS = ("source", "types", "module", "main")
# A package points at what its build writes, which is seldom tracked. The source lies in `src`, or at its top.
_BUILT = re.compile(r"^(\./)?(dist|build|lib|out)/((cjs|esm|es|types|src)/)?")
# Bundlers are configured in code, which is never run, so their usual aliases are assumed.
_USUAL_ALIASES = {"@/*": "src/*", "~/*": "src/*", "$lib/*": "src/lib/*"}


class NodeLayout:
    def __init__(self, manifests: Manifests) -> None:
        self._manifests = manifests
        self._rewrites: dict[str, tuple[Rewrite, ...]] = {}  # by folder
        self._entries: dict[str, list[Rewrite]] = {}  # by package.json

    def place(self, path: str) -> Placement:
        package = self._manifests.nearest(path, "package.json")
        module = module_of_path(path)
        modules = [module]
        for entry in self._entries_of(package) if package else ():
            if name := entry.apply(module):
                modules.append(name)
        if (folder := folder_of(path)) not in self._rewrites:
            self._rewrites[folder] = (*self._of_tsconfig(path), *self._of_package(package))
        return Placement(tuple(dict.fromkeys(modules)), self._rewrites[folder])

    def _entries_of(self, package: str) -> list[Rewrite]:
        """From the modules of a package's files to the names under which other packages import them."""
        if package not in self._entries:
            data = self._manifests.data(package)
            name = lookup(data, "name")
            self._entries[package] = _entries(folder_of(package), name, data) if isinstance(name, str) else []
        return self._entries[package]

    def _of_package(self, package: str | None) -> list[Rewrite]:
        folder = folder_of(package or "")
        own_imports = table_at(self._manifests.data(package), "imports") if package else {}
        return _aliases(own_imports, folder) + _aliases(_USUAL_ALIASES, folder)

    def _of_tsconfig(self, path: str) -> list[Rewrite]:
        """A folder may divide its files among several configurations, whose aliases seldom disagree."""
        for folder in folders_above(path):
            rewrites = []
            for config in self._configs_by_folder.get(folder, ()):
                rewrites += self._of_config(config)
            if rewrites:
                return list(dict.fromkeys(rewrites))
        return []

    @cached_property
    def _configs_by_folder(self) -> dict[str, list[str]]:
        configs: dict[str, list[str]] = {}
        for path in sorted(self._manifests.paths, key=len):  # so that the plain `tsconfig.json` is first
            if path.rpartition("/")[2].startswith(("tsconfig", "jsconfig")):
                configs.setdefault(folder_of(path), []).append(path)
        return configs

    def _of_config(self, config: str) -> list[Rewrite]:
        paths, paths_folder = self._option(config, "paths")
        base_url, base_folder = self._option(config, "baseUrl")
        if not isinstance(base_url, str):
            return _aliases(table_at(paths), paths_folder)
        base = joined(base_folder, base_url)
        return [*_aliases(table_at(paths), base), Rewrite(PACKAGE, module_of_path(base))]

    def _option(self, config: str, name: str) -> tuple[object, str]:
        """A compiler option, with the folder of the configuration that sets it."""
        waiting = [config]
        for _ in range(LONGEST_EXTENDS):
            if not waiting:
                break
            config = waiting.pop()
            data = self._manifests.data(config)
            if (value := lookup(data, "compilerOptions", name)) is not None:
                return value, folder_of(config)
            for written in strings_in(lookup(data, "extends")):
                base = joined(folder_of(config), written)
                waiting += [path for path in (base, f"{base}.json") if path in self._manifests.paths]
        return None, ""


def _aliases(patterns: dict[str, object] | dict[str, str], folder: str) -> list[Rewrite]:
    """For entries such as `"@app/*": ["src/*"]`. The longest pattern wins, as in TypeScript."""
    rewrites = []
    for pattern in sorted(patterns, key=lambda pattern: ("*" in pattern, -len(pattern))):
        prefix, star, _ = pattern.partition("*")
        for target in strings_in(patterns[pattern]):
            place = joined(folder, target.partition("*")[0])
            rewrites.append(Rewrite(module_of_package(prefix), module_of_path(place), exact=not star))
    return rewrites


def _entries(folder: str, name: str, data: object) -> list[Rewrite]:
    main_files = ["index", "src/index"]
    for field in _ENTRY_FIELDS:
        main_files += strings_in(lookup(data, field))
    exported: list[tuple[str, list[str]]] = [(".", main_files), ("./*", ["*", "src/*"])]
    if isinstance(exports := lookup(data, "exports"), str):
        exported.append((".", [exports]))
    for subpath, targets in table_at(data, "exports").items():
        is_condition = not subpath.startswith(".")
        exported.append(("." if is_condition else subpath, strings_in(targets)))

    entries = []
    for subpath, targets in exported:
        public_name = module_of_package(joined(name, subpath.partition("*")[0]))
        for target in targets:
            for source in (target, _BUILT.sub("src/", target), _BUILT.sub("", target)):
                module = module_of_path(joined(folder, source.partition("*")[0]))
                entries.append(Rewrite(module, public_name, exact="*" not in subpath))
    return list(dict.fromkeys(entries))
