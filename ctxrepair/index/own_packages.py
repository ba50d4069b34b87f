"""Telling a project's own package called `vendor`, as in a shop, from a folder of other people's code.

A copied library knows nothing of the project around it. The project's own code does.
"""

import re
from functools import partial

from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.cache import Cache, digest
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.roles import is_vendored_path

VERSION = 1
MOST_FILES_READ = 20  # of one folder, the shallowest first

_FOLDER = re.compile(r"(?:.*?/)??[Vv]endor/")


def files_of_own_packages(snapshot: Snapshot, cache: Cache) -> list[str]:
    """Those that nothing but the package's name would make vendored."""
    folders: dict[str, list[str]] = {}
    for path in [path for path in snapshot.blobs if "endor/" in path]:
        if found := _FOLDER.match(path):
            folders.setdefault(found[0], []).append(path)

    own = []
    for folder, paths in folders.items():
        is_nested = folder.count("/") > 1
        if not (is_nested or f"{folder}__init__.py" in snapshot.blobs):
            continue
        sources = sorted(filter(language_of, paths), key=lambda path: (path.count("/"), path))
        sample = snapshot.only(sources[:MOST_FILES_READ])
        packages = _packages_around(snapshot, folder)
        key = digest(*sample.blobs.items(), *packages)
        if cache.remember(f"own-package{VERSION}", key, partial(_knows_project, sample, folder, packages)):
            outside = folder[: -len("vendor/")]
            own += [path for path in paths if not is_vendored_path(outside + path[len(folder) :])]
    return own


def _packages_around(snapshot: Snapshot, folder: str) -> list[str]:
    """The names by which Python code in the folder would import the rest of the project."""
    parent = folder[: -len("vendor/")]
    names = set(parent.split("/"))
    if f"{folder}__init__.py" in snapshot.blobs and f"{parent}__init__.py" not in snapshot.blobs:
        for path in snapshot.blobs:
            if path.endswith("/__init__.py") and path.startswith(parent):
                names.add(path[len(parent) :].partition("/")[0])
    return sorted(names - {"", "vendor"})


def _knows_project(sample: Snapshot, folder: str, packages: list[str]) -> bool:
    for path, content in sample.read_many(sample.blobs).items():
        depth = path.count("/") - folder.count("/")
        if re.search(_signs_of_own_code(depth, packages), (content or b"").decode(errors="replace")):
            return True
    return False


def _signs_of_own_code(depth: int, packages: list[str]) -> str:
    """For a file that is so many folders below the package. Tools rewrite copies to import `x.vendor.y`."""
    names = "|".join(map(re.escape, packages)) or "(?!)"
    signs = [
        r"^\W{0,3}(?:package|namespace) (?:\w+(?:\.|::))*[Vv]endor\s*(?:[;{]|$)",
        rf"^(?:from|import) (?:{names})\b(?!.*\bvendor\b)",
        rf"^from \.{{{depth + 2}}}(?!.*\bvendor\b)",
        rf"""(?:from |require\(|#include )["'](?:[@~]/|(?:\.\./){{{depth + 1}}})(?!.*\bvendor\b)""",
        r"^use crate::(?!.*\bvendor\b)" if depth == 0 else "(?!)",
    ]
    return f"(?m){'|'.join(signs)}"
