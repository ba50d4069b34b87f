"""The attributes that make a file on disk differ from what Git stores."""

import os
from collections.abc import Collection
from typing import NamedTuple

from ctxrepair.repo.git import Repository


class Conversion(NamedTuple):
    filter: str = ""  # the name of a clean and smudge filter, such as `lfs` or `git-crypt`
    encoding: str = ""  # `working-tree-encoding`, as Python names it


def conversions(repo: Repository, paths: Collection[str]) -> dict[str, Conversion]:
    """Of those paths that have one. No filter is run."""
    if not paths:
        return {}
    listing = repo.git(
        "check-attr", "--all", "--stdin", "-z", stdin=os.fsencode("\0".join(paths)), check=False
    )
    if b"\0filter\0" not in listing and b"\0working-tree-encoding\0" not in listing:
        return {}
    found: dict[str, Conversion] = {}
    fields = iter(os.fsdecode(listing).split("\0"))
    for path, attribute, value in zip(fields, fields, fields, strict=False):
        if value in ("set", "unset", ""):
            continue
        if attribute == "filter":
            found[path] = found.get(path, Conversion())._replace(filter=value)
        elif attribute == "working-tree-encoding":
            found[path] = found.get(path, Conversion())._replace(encoding=value.lower().removesuffix("-bom"))
    return found


def has_driver(repo: Repository, filter_name: str) -> bool:
    """Whether this clone is set up to undo the filter on checkout."""
    keys = (f"filter.{filter_name}.{part}" for part in ("smudge", "process"))
    return any(repo.git("config", "--get", key, check=False) for key in keys)
