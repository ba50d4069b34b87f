"""The `linguist-*` attributes, with which a project says what its files are."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ctxrepair.repo.attributes import Attribute, attributes_of
from ctxrepair.repo.blobs import read_blobs
from ctxrepair.repo.git import Repository
from ctxrepair.store.cache import Cache, digest

PREFIX = "linguist-"

# Writing an index of our own must run no hook and leave nothing in the repository.
_SCRATCH_INDEX = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "",
    "core.splitIndex": "false",
    "core.sparseCheckout": "false",
}


class Labels(NamedTuple):
    """None where the project does not say."""

    vendored: bool | None = None
    generated: bool | None = None
    language: str | None = None  # as Linguist names it


NO_LABELS = Labels()


def labels_among(attributes: list[Attribute]) -> dict[str, Labels]:
    """Of those paths that have some."""
    labels: dict[str, Labels] = {}
    for path, name, value in attributes:
        if name == "linguist-vendored":
            labels[path] = labels.get(path, NO_LABELS)._replace(vendored=_is_on(value))
        elif name == "linguist-generated":
            labels[path] = labels.get(path, NO_LABELS)._replace(generated=_is_on(value))
        elif name == "linguist-language":
            labels[path] = labels.get(path, NO_LABELS)._replace(language=value)
    return labels


class StoredLabels:
    """Those of a commit or the staged index, by its own `.gitattributes` and not by those on disk."""

    def __init__(self, repo: Repository, cache: Cache) -> None:
        self.repo, self.cache = repo, cache
        # The next snapshot mostly has the same rules, and Git is then asked only about new paths.
        self._rules = ""
        self._in_use = False
        self._asked: set[str] = set()
        self._labels: dict[str, Labels] = {}

    def of(self, blobs: dict[str, str]) -> dict[str, Labels]:
        rule_files = {path: blob for path, blob in blobs.items() if path.endswith(".gitattributes")}
        local_rules = self._local_rules()
        rules = digest(local_rules, *rule_files.items())
        if rules != self._rules:
            self._rules, self._asked, self._labels = rules, set(), {}
            self._in_use = PREFIX in local_rules or self._any_has_labels(set(rule_files.values()))
        if not self._in_use:
            return {}
        if paths := blobs.keys() - self._asked:
            self._labels |= labels_among(_attributes_by(self.repo, rule_files, paths))
            self._asked |= paths
        return {path: labels for path, labels in self._labels.items() if path in blobs}

    def _local_rules(self) -> str:
        with suppress(OSError):
            return (self.repo.common_dir / "info" / "attributes").read_text("latin-1")
        return ""

    def _any_has_labels(self, ids: set[str]) -> bool:
        answers = self.cache.get_many("has-labels1", ids)
        fresh = {}
        for blob, content in read_blobs(self.repo, ids - answers.keys()).items():
            fresh[blob] = bytes([PREFIX.encode() in (content or b"")])
        self.cache.put_many("has-labels1", fresh)
        return b"\1" in (answers | fresh).values()


def _is_on(value: str) -> bool:
    return value not in ("unset", "false")


def _attributes_by(repo: Repository, rule_files: dict[str, str], paths: Collection[str]) -> list[Attribute]:
    """Before 2.40 Git cannot read attributes from a commit, but it can from an index that holds only them."""
    from tempfile import TemporaryDirectory

    environment = {"GIT_CONFIG_COUNT": str(len(_SCRATCH_INDEX))}
    for number, (key, value) in enumerate(_SCRATCH_INDEX.items()):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    entries = "".join(f"100644 {blob}\t{path}\0" for path, blob in rule_files.items())
    with TemporaryDirectory() as folder:
        environment["GIT_INDEX_FILE"] = str(Path(folder, "index"))
        repo.git(
            "update-index", "-z", "--index-info", stdin=os.fsencode(entries), check=False, env=environment
        )
        return attributes_of(repo, paths, "--cached", env=environment)
