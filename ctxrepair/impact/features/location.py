"""Evidence from where code lies: its folder, its file's name and its place in the file."""

from itertools import takewhile
from operator import eq

import numpy as np

from ctxrepair.index.index import Index
from ctxrepair.store.cache import Arrays
from ctxrepair.syntax.tokens import words


class LocationFeatures:
    def __init__(self, index: Index) -> None:
        self.index = index
        places = [entry.path.rpartition("/") for entry in index.entries]
        numbers: dict[str, int] = {}
        self.folder = np.array([numbers.setdefault(folder, len(numbers)) for folder, _, _ in places], np.intp)
        self.folders = [folder.split("/") for folder in numbers]
        self.name_words = [set(words(name.partition(".")[0])) for _, _, name in places]

    def around(self, target: int) -> Arrays:
        """Features with one value a method."""
        file = self.index.file
        own_folder, own_words = self.folders[self.folder[file[target]]], self.name_words[file[target]]
        steps = np.array([_steps_between(own_folder, each) for each in self.folders])[self.folder[file]]
        overlap = np.array([len(own_words & each) / (len(own_words | each) or 1) for each in self.name_words])
        return {
            "folder_closeness": 1 / (1 + steps),
            "file_name_overlap": overlap[file],
            "nearness": (file == file[target]) / (1 + np.abs(np.arange(len(file)) - target)),
        }


def _steps_between(one: list[str], other: list[str]) -> int:
    return len(one) + len(other) - 2 * sum(takewhile(bool, map(eq, one, other)))
