"""The form in which examples for the lists of `impact` are kept: candidates, their features and the truth."""

from collections.abc import Sequence

import numpy as np

from ctxrepair.learn.mining.repositories import FEATURE_NAMES, MinedRepository, join_examples
from ctxrepair.store.arrays import Arrays


class ListExamples:
    """One repository's, for any number of lists."""

    def __init__(self) -> None:
        self._by_list: dict[str, list[Arrays]] = {}

    def add(self, list_name: str, features: Arrays, labels: Sequence[bool] | np.ndarray) -> None:
        """One query: each of its candidates, and whether the commit changed it."""
        if len(labels):
            example = {
                FEATURE_NAMES: np.array(list(features)),
                "matrix": np.column_stack(list(features.values())).astype(np.float32),
                "labels": np.array(labels, bool),
                "sizes": np.array([len(labels)]),
            }
            self._by_list.setdefault(list_name, []).append(example)

    def to_arrays(self) -> Arrays:
        arrays = {}
        for list_name, examples in self._by_list.items():
            for key, array in join_examples(examples).items():
                arrays[f"{list_name}.{key}"] = array
        return arrays


def examples_of(list_name: str, mined: Sequence[MinedRepository]) -> Arrays:
    """Those of one list, from all the repositories. No arrays, if there are none."""
    parts = []
    for repository in mined:
        part = {}
        for key, array in repository.examples.items():
            if key.startswith(f"{list_name}."):
                part[key.partition(".")[2]] = array
        parts.append(part)
    return join_examples(parts)
