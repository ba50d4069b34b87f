"""Features from where code lies: its folder, its file's name and its place in the file."""

import numpy as np

from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays
from ctxrepair.syntax.words import words


class LocationFeatures:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._name_words: list[set[str]] = []  # of each file
        folder_numbers: dict[str, int] = {}
        folder_of_file = []
        for entry in index.entries:
            folder, _, file_name = entry.path.rpartition("/")
            folder_of_file.append(folder_numbers.setdefault(folder, len(folder_numbers)))
            stem = file_name.partition(".")[0]
            self._name_words.append(set(words(stem)))
        self._folder_of_file = np.array(folder_of_file, np.intp)
        self._folders = [folder.split("/") for folder in folder_numbers]

    def method_features(self, target: int) -> Arrays:
        """Features with one value a method."""
        file = self._index.file
        target_folder = self._folders[self._folder_of_file[file[target]]]
        steps_to_folder = np.array([_steps_between(target_folder, folder) for folder in self._folders])
        target_words = self._name_words[file[target]]
        name_overlap = np.array([_jaccard(target_words, name_words) for name_words in self._name_words])
        methods_apart = np.abs(np.arange(len(file)) - target)
        return {
            "folder_closeness": 1 / (1 + steps_to_folder[self._folder_of_file[file]]),
            "file_name_overlap": name_overlap[file],
            "nearness": np.where(file == file[target], 1 / (1 + methods_apart), 0),
        }


def _steps_between(first: list[str], second: list[str]) -> int:
    """Up from one folder to the one that holds both, and down to the other."""
    common = 0
    for first_part, second_part in zip(first, second, strict=False):
        if first_part != second_part:
            break
        common += 1
    return len(first) + len(second) - 2 * common


def _jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / (len(first | second) or 1)
