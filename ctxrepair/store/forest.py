"""Trained models as plain arrays: boosted trees scored with numpy, and the files that hold them."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.files import write_file

FORMAT_VERSION = 1
ROWS_PER_PASS = 512  # keeps the rows-by-trees arrays in the processor's cache


@dataclass(frozen=True)
class Forest:
    """All trees' nodes in one table. A node's right child follows its left, and a leaf leads to itself."""

    names: np.ndarray  # of the features, in the order of a matrix's columns
    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray  # larger values go right; infinite in a leaf
    left: np.ndarray
    value: np.ndarray

    def score(self, features: dict[str, np.ndarray]) -> np.ndarray:
        """Features are taken by name, so a model outlives the addition of new ones."""
        return self.score_matrix(np.column_stack([features[name] for name in self.names.tolist()]))

    def score_matrix(self, matrix: np.ndarray) -> np.ndarray:
        matrix = np.ascontiguousarray(matrix, np.float32)
        scores = np.zeros(len(matrix))
        for start in range(0, len(matrix), ROWS_PER_PASS):
            rows = matrix[start : start + ROWS_PER_PASS]
            scores[start : start + len(rows)] = self.value[self._leaves(rows)].sum(axis=1, dtype=np.float64)
        return scores

    def _leaves(self, rows: np.ndarray) -> np.ndarray:
        cells, left, feature = rows.ravel(), self.left.astype(np.intp), self.feature.astype(np.intp)
        nodes = np.tile(self.roots.astype(np.intp), len(rows))
        row_start = np.repeat(np.arange(len(rows)) * rows.shape[1], len(self.roots))
        walking, here = np.arange(len(nodes)), nodes.copy()
        while len(walking):
            for _ in range(3):  # sorting out the finished costs more than a few idle steps
                here = left[here] + (cells[row_start + feature[here]] > self.threshold[here])
            nodes[walking] = here
            unfinished = np.flatnonzero(left[here] != here)
            walking, here, row_start = walking[unfinished], here[unfinished], row_start[unfinished]
        return nodes.reshape(len(rows), len(self.roots))

    def to_arrays(self, prefix: str) -> dict[str, np.ndarray]:
        return {f"{prefix}.{part.name}": getattr(self, part.name) for part in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], prefix: str) -> "Forest":
        return cls(*(arrays[f"{prefix}.{part.name}"] for part in fields(cls)))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 * (1 + np.tanh(logits / 2)))


def shares(scores: np.ndarray) -> np.ndarray:
    """The softmax."""
    powers = np.exp(scores - scores.max())
    return np.asarray(powers / powers.sum())


def save_model(path: Path, kind: str, about: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    """`about` holds the model's scalars, and the repositories and commits that it learned from."""
    header = json.dumps({"version": FORMAT_VERSION, "kind": kind, **about}).encode()
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, about=np.frombuffer(header, np.uint8), **arrays)
    try:
        write_file(path.resolve(), content.getvalue())  # the user chose this place, link or not
    except OSError as error:
        raise CtxError(f"cannot write {path}: {error.strerror}; choose another place") from None


def load_model(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    cure = f"make one with `git ctx train {kind}`, or unset ctx.{kind}Model"
    try:
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        about = json.loads(arrays.pop("about").tobytes())
        version, stored_kind = int(about["version"]), about["kind"]
    except OSError as error:
        raise CtxError(f"cannot read the model {path}: {error.strerror}; {cure}") from None
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise CtxError(f"{path} is damaged or is not a model; {cure}") from None
    if version > FORMAT_VERSION:
        raise CtxError(f"{path} was made by a newer ctxrepair; upgrade to use it")
    if stored_kind != kind:
        raise CtxError(f"{path} is a model for `{stored_kind}`, not `{kind}`; {cure}")
    return about, arrays
