"""The word by which an import names a file, for finding its importers among the files' words."""

import re

_STANDS_FOR_FOLDER = re.compile(r"(^|/)(__init__\.pyi?|index(\.d)?\.[cm]?[jt]sx?|mod\.rs|[^/]*\.go)$")
_ROOT_OF_CRATE = re.compile(r"(^|/)(lib|main)\.rs$")


def name_in_imports(path: str) -> str:
    """Its stem, or its folder's name if it stands for the folder."""
    *_, folder, name = f"/{path}".split("/")
    if folder and _STANDS_FOR_FOLDER.search(path):
        return folder
    return name.partition(".")[0]


def is_package_file(path: str) -> bool:
    """Such a file may be imported with no name at all: as `..`, `super` or `crate`."""
    return bool(_STANDS_FOR_FOLDER.search(path) or _ROOT_OF_CRATE.search(path))
