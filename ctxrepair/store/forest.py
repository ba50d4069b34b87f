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

# A file states the oldest version of the format that reads it rightly.
FIRST_FORMAT = 1
FORMAT_WITH_PREFILTER = 2  # an `impact` model brings its own prefilter weights
FORMAT_WITH_RERANKER = 3  # and a network that ranks the best candidates again
NEWEST_FORMAT = FORMAT_WITH_RERANKER

ROWS_PER_PASS = 512  # keeps the rows-by-trees arrays in the processor's cache
STEPS_BETWEEN_SORTING = 3  # sorting out the finished walks costs more than a few idle steps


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
        columns = [features[name] for name in self.names.tolist()]
        return self.score_matrix(np.column_stack(columns))

    def score_matrix(self, matrix: np.ndarray) -> np.ndarray:
        """For each row, the sum of the leaves that it reaches."""
        matrix = np.ascontiguousarray(matrix, np.float32)
        scores = np.zeros(len(matrix))
        for start in range(0, len(matrix), ROWS_PER_PASS):
            rows = matrix[start : start + ROWS_PER_PASS]
            leaf_values = self.value[self._leaves(rows)]
            scores[start : start + len(rows)] = leaf_values.sum(axis=1, dtype=np.float64)
        return scores

    def _leaves(self, rows: np.ndarray) -> np.ndarray:
        """The leaf that each row reaches in each tree. All the walks, one a row and tree, step together."""
        row_count, column_count = rows.shape
        tree_count = len(self.roots)
        cells = rows.ravel()
        left = self.left.astype(np.intp)
        feature = self.feature.astype(np.intp)

        reached = np.tile(self.roots.astype(np.intp), row_count)
        # These three hold only the walks that are still under way.
        walks = np.arange(len(reached))
        node = reached.copy()
        row_start = np.repeat(np.arange(row_count) * column_count, tree_count)
        while len(walks):
            for _ in range(STEPS_BETWEEN_SORTING):
                goes_right = cells[row_start + feature[node]] > self.threshold[node]
                node = left[node] + goes_right  # the right child is the next node
            reached[walks] = node
            unfinished = np.flatnonzero(left[node] != node)
            walks = walks[unfinished]
            node = node[unfinished]
            row_start = row_start[unfinished]
        return reached.reshape(row_count, tree_count)

    def to_arrays(self, prefix: str) -> dict[str, np.ndarray]:
        """What a model's file holds of it. The prefix tells a file's forests apart."""
        arrays = {}
        for field in fields(self):
            arrays[f"{prefix}.{field.name}"] = getattr(self, field.name)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], prefix: str) -> "Forest":
        values = {}
        for field in fields(cls):
            values[field.name] = arrays[f"{prefix}.{field.name}"]
        return cls(**values)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 * (1 + np.tanh(logits / 2)))


def shares(scores: np.ndarray) -> np.ndarray:
    """The softmax."""
    powers = np.exp(scores - scores.max())
    return np.asarray(powers / powers.sum())


def save_model(
    path: Path, kind: str, about: dict[str, Any], arrays: dict[str, np.ndarray], version: int = FIRST_FORMAT
) -> None:
    """`about` holds the model's scalars, its options, and the commits that it learned from."""
    header = json.dumps({"version": version, "kind": kind, **about}).encode()
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, about=np.frombuffer(header, np.uint8), **arrays)
    try:
        write_file(path.resolve(), content.getvalue())  # the user chose this place, link or not
    except OSError as error:
        raise CtxError(f"cannot write {path}: {error.strerror}; choose another place") from None


def load_model(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The `about` and the arrays that `save_model` was given."""
    cure = f"make one with `git ctx train {kind}`, or unset ctx.{kind}Model"
    try:
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        about = json.loads(arrays.pop("about").tobytes())
        version = int(about["version"])
        stored_kind = about["kind"]
    except OSError as error:
        raise CtxError(f"cannot read the model {path}: {error.strerror}; {cure}") from None
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise CtxError(f"{path} is damaged or is not a model; {cure}") from None
    if version > NEWEST_FORMAT:
        raise CtxError(f"{path} was made by a newer ctxrepair; upgrade to use it")
    if stored_kind != kind:
        raise CtxError(f"{path} is a model for `{stored_kind}`, not `{kind}`; {cure}")
    return about, arrays
