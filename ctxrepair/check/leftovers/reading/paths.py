"""What a path gives away."""

import re
from enum import IntEnum
from itertools import accumulate

from ctxrepair.syntax.words import words

_CHANGELOG = re.compile(
    r"(^|/)\.?(change[-_]?(log|set)|changes|news|history|release[-_ ]?notes|relnotes|releases|what.?s.?new"
    r"|migrati|upgrading)[^/]*(/|$)",
    re.IGNORECASE,
)
_DOCS = re.compile(
    r"\.(md|mdx|markdown|rst|adoc|asciidoc|apt|pod|tex|[1-8])$|(^|/)(x?docs?|site|man|website)/|(^|/)README",
    re.IGNORECASE,
)
_WORDS_OF_ANY_TEST = frozenset(("test", "tests", "spec", "case"))


class FileKind(IntEnum):
    CODE = 0
    TEST = 1
    CONFIG = 2  # build files, scripts, settings and data
    DOCS = 3
    CHANGELOG = 4


def kind_of_file(path: str, is_source: bool, is_test: bool) -> FileKind:
    if is_test:
        return FileKind.TEST
    if is_source:
        return FileKind.CODE
    if _CHANGELOG.search(path):
        return FileKind.CHANGELOG
    if _DOCS.search(path):
        return FileKind.DOCS
    return FileKind.CONFIG


def is_notebook(path: str) -> bool:
    """Its text is mostly outputs and counters, which change by themselves."""
    return path.endswith(".ipynb")


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def folders_down_to(folder: str) -> list[str]:
    """`a/b` gives a and a/b."""
    return list(accumulate(folder.split("/"), lambda above, part: f"{above}/{part}"))


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def stem_of(path: str) -> str:
    return name_of(path).lstrip(".").partition(".")[0]


def suffix_of(path: str) -> str:
    """With its dot; empty if there is none."""
    name = name_of(path).lstrip(".")
    return name.removeprefix(stem_of(path))


def name_likeness(first: str, second: str) -> float:
    """The share of the words in two files' stems that both have."""
    own = set(words(stem_of(first))) - _WORDS_OF_ANY_TEST
    other = set(words(stem_of(second))) - _WORDS_OF_ANY_TEST
    return len(own & other) / max(len(own | other), 1)


def folder_likeness(first: str, second: str) -> float:
    """The share of the folders on two paths that both have."""
    own, other = set(folder_of(first).split("/")), set(folder_of(second).split("/"))
    return len(own & other) / len(own | other)
