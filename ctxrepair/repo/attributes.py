"""Git's attributes, and those that make a file on disk differ from what Git stores."""

import os
import re
from collections.abc import Collection
from typing import NamedTuple

from ctxrepair.repo.git import Repository

_OF_INTEREST = re.compile(rb"\0(filter\0|working-tree-encoding\0|linguist-)")


class Attribute(NamedTuple):
    path: str
    name: str
    value: str  # or "set" or "unset"


class Conversion(NamedTuple):
    filter: str = ""  # the name of a clean and smudge filter, such as `lfs` or `git-crypt`
    encoding: str = ""  # `working-tree-encoding`, as Python names it


def attributes_of(
    repo: Repository, paths: Collection[str], *options: str, env: dict[str, str] | None = None
) -> list[Attribute]:
    """All of them, or none if no path has one that converts or labels it."""
    if not paths:
        return []
    question = ("check-attr", "--all", "--stdin", "-z", *options)
    # Git looks for `.gitattributes` again whenever the folder differs from that of the last path.
    in_order = os.fsencode("\0".join(sorted(paths)))
    listing = repo.git(*question, stdin=in_order, check=False, env=env)
    if not _OF_INTEREST.search(listing):
        return []
    fields = iter(os.fsdecode(listing).split("\0"))
    return list(map(Attribute, fields, fields, fields))


def conversions(repo: Repository, paths: Collection[str]) -> dict[str, Conversion]:
    """Of those paths that have one. No filter is run."""
    return conversions_among(attributes_of(repo, paths))


def conversions_among(attributes: list[Attribute]) -> dict[str, Conversion]:
    found: dict[str, Conversion] = {}
    for path, attribute, value in attributes:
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
