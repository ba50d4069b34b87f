"""A snapshot's text files as candidates: the tests, and all the others."""

import re
from functools import cached_property

import numpy as np

from ctxrepair.impact.lists.cases import SCRIPT_SUFFIXES
from ctxrepair.index import tables
from ctxrepair.index.history import History
from ctxrepair.index.mentions import Mentions, read_mentions
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.cache import digest
from ctxrepair.syntax.languages import language_in

KIND = f"catalog1.{tables.VERSION}"

# These apply to all the paths at once, one on each line.
_FOLDERS = r"(?m)^.*/"
_EXTENSION_OR_MARK_OF_TEST = r"(?m)(?<=.)\.\w+$|(?:unit)?test(?:s|case)?|[._-]spec\b|[^\w\n]|_"


class FileCatalog:
    """Files are numbered as in `mentions`. Generated, vendored and excluded ones are no candidates."""

    def __init__(self, project: Project, snapshot: Snapshot, history: History) -> None:
        self.mentions: Mentions = read_mentions(project, snapshot)
        self.history = history
        self.paths = self.mentions.paths
        self.lowercase_paths = [path.lower() for path in self.paths]

        settings = project.settings
        key = digest(*self.paths, snapshot.languages, snapshot.labels, settings.include, settings.exclude)
        arrays = project.cache.load_arrays(KIND, key)
        if arrays is None:
            arrays = _describe(project, snapshot, self.paths)
            project.cache.save_arrays(KIND, key, arrays)
        is_candidate = arrays["is_wanted"] & (self.mentions.sizes > 0)
        self.is_test = is_candidate & arrays["is_test"]
        self.is_other = is_candidate & ~arrays["is_test"]  # the data of tests too
        self.is_source = arrays["is_source"]
        self.in_test_folder = arrays["in_test_folder"]
        self.plain_names = arrays["plain_names"].tobytes().decode().split("\n")

    @cached_property
    def has_inline_tests(self) -> np.ndarray:
        """Production files that may hold tests, as Rust's do."""
        found = np.zeros(len(self.paths), bool)
        if any(path.endswith(".rs") for path in self.paths):
            for path in self.mentions.files_with_all(["cfg", "test", "mod", "fn"]):
                found[self.mentions.file_numbers[path]] = path.endswith(".rs")
        return found & self.is_other

    @cached_property
    def file_of_change(self) -> np.ndarray:
        """For each row of the history's changes, its file; for one that is gone, one more than the last."""
        numbers, gone = self.mentions.file_numbers, len(self.paths)
        file_of_path = np.array([numbers.get(path, gone) for path in self.history.paths], np.intp)
        return np.asarray(file_of_path[self.history.changes.path])


def is_test_file(snapshot: Snapshot, path: str, role: str | None) -> bool:
    """Code, as opposed to the data that lies beside it."""
    return role == "tests" and (language_in(snapshot, path) is not None or path.endswith(SCRIPT_SUFFIXES))


def plain_names(paths: list[str]) -> list[str]:
    """`src/price_list.py` and `test/PriceListTest.java` both give `pricelist`."""
    listing = "\n".join([path.replace("\n", " ") for path in paths]).lower()
    return re.sub(_EXTENSION_OR_MARK_OF_TEST, "", re.sub(_FOLDERS, "", listing)).split("\n")


def _describe(project: Project, snapshot: Snapshot, paths: list[str]) -> Arrays:
    """What the paths alone tell, which an edit seldom changes."""
    wanted_roles = (None, "tests", *project.settings.include)
    names = ("is_wanted", "is_test", "is_source", "in_test_folder")
    arrays = {name: np.zeros(len(paths), bool) for name in names}
    for file, path in enumerate(paths):
        role = project.role(snapshot, path)
        arrays["is_wanted"][file] = role in wanted_roles
        arrays["is_test"][file] = is_test_file(snapshot, path, role)
        arrays["is_source"][file] = language_in(snapshot, path) is not None
        arrays["in_test_folder"][file] = role == "tests"
    return arrays | {"plain_names": np.frombuffer("\n".join(plain_names(paths)).encode(), np.uint8)}
