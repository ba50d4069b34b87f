"""What a file's last commits wrote, as hashes: enough to tell which of them touched the same code."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ctxrepair.index.history import History
from ctxrepair.index.mentions import WORD, text_of
from ctxrepair.repo.blobs import read_blobs
from ctxrepair.store.arrays import hashed
from ctxrepair.store.packing import pack, unpack

KIND = "past-edits1"
MOST_EDITS = 40  # of one file, newest first; each costs the reading of one version, once


class PastEdit(NamedTuple):
    commit: int  # its age
    lines: np.ndarray  # that it added, as `line_hashes` gives them
    words: np.ndarray  # of the lines that it added or removed


def past_edits(history: History, path: str) -> list[PastEdit]:
    """An edit whose versions a partial clone lacks is left out."""
    changes, cache = history.changes, history.project.cache
    commits = {}  # by "old blob, space, new blob"
    for row in np.flatnonzero(changes.path == history.path_numbers.get(path, -1))[:MOST_EDITS]:
        commits[f"{changes.old_blob[row].decode()} {changes.blob[row].decode()}"] = int(changes.commit[row])

    stored = cache.get_many(KIND, commits)
    fresh = _compare(history, path, commits.keys() - stored.keys())
    cache.put_many(KIND, fresh)
    stored |= fresh
    return [PastEdit(commit, **unpack(stored[key])) for key, commit in commits.items() if key in stored]


def line_hashes(lines: Iterable[str]) -> np.ndarray:
    """Distinct, and whatever the indentation."""
    return np.fromiter(set(map(hashed, map(str.strip, lines))), np.uint32)


def _compare(history: History, path: str, keys: set[str]) -> dict[str, bytes]:
    """Lines are compared as sets, which is far quicker than a diff."""
    lines: dict[str, set[str]] = {"": set()}  # before the file was created
    for blob, content in read_blobs(history.project.repo, set(" ".join(keys).split())).items():
        lines[blob] = set(text_of(path, content).split("\n"))

    packed = {}
    for key in keys:
        old, _, new = key.partition(" ")
        if old in lines and new in lines:
            words = set(WORD.findall("\n".join(lines[old] ^ lines[new])))
            word_hashes = np.fromiter(map(hashed, words), np.uint32)
            packed[key] = pack({"lines": line_hashes(lines[new] - lines[old]), "words": word_hashes})
    return packed
