"""Which files hold a name, and on which lines. Only a few files for each clue are ever read."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from math import log

import numpy as np

from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.reading.diff import TextDiff
from ctxrepair.check.leftovers.reading.lines import find_whole, is_version
from ctxrepair.check.leftovers.reading.paths import FileKind, folder_of, is_notebook, name_likeness, suffix_of
from ctxrepair.index.mentions import WORD, read_mentions
from ctxrepair.index.texts import Lines
from ctxrepair.store.arrays import best_first, starts_of

# These are choices, for the hook's speed.
MOST_FILES_READ = 60
MOST_ROWS = 60  # that are found of one name in one file
FILES_COMPARED = 25  # for each clue, by their paths as well as their words

WORDS_OF_SMALL_FILE = 100
RARITY_OF_VERSION_PART = 0.2


class WordIndex:
    """The words of the files before the change. Whatever was left behind was there before."""

    def __init__(self, change: Change) -> None:
        self._mentions = read_mentions(change.project, change.old)
        self.paths = self._mentions.paths
        self._files: dict[str, np.ndarray] = {}
        self._rarities: dict[str, float] = {}

    def look_up(self, names: Iterable[str]) -> None:
        """Asking for many names together takes no longer than asking for one."""
        unknown = set(names) - self._files.keys()
        words = sorted(set(chain.from_iterable(map(_words_of, unknown))) - self._files.keys())
        if words:
            holders = self._mentions.holders(words)
            files = holders.file[np.argsort(holders.word, kind="stable")]
            starts = starts_of(np.bincount(holders.word, minlength=len(words))).tolist()
            for position, word in enumerate(words):
                self._files[word] = files[starts[position] : starts[position + 1]]
        for name in unknown - self._files.keys():
            self._files[name] = self.files_with_all(_words_of(name))

    def files_with(self, name: str) -> np.ndarray:
        """Positions in `paths`. For a name of several words, such as 1.2.3, those that have them all."""
        if name not in self._files:
            self.look_up([name])
        return self._files[name]

    def files_with_all(self, names: Sequence[str]) -> np.ndarray:
        counts = np.bincount(np.concatenate([self.files_with(name) for name in names]))
        return np.flatnonzero(counts >= len(names))

    def count(self, name: str) -> int:
        return len(self.files_with(name))

    def rarity(self, name: str) -> float:
        """From 0 for a name that all files have, up to 1."""
        if name not in self._rarities:
            files = len(self.paths) + 1
            self._rarities[name] = log((files + 1) / max(self.count(name), 1)) / log(files + 1)
            if is_version(name):  # its digits are everywhere, but not in this order
                self._rarities[name] = max(
                    self._rarities[name], RARITY_OF_VERSION_PART * len(name.split("."))
                )
        return self._rarities[name]

    def shared_rarity(self, names: Iterable[str]) -> np.ndarray:
        """For each file, the sum of the squared rarities of those names that it has."""
        sums = np.zeros(len(self.paths))
        for name in names:
            sums[self.files_with(name)] += self.rarity(name) ** 2
        return sums

    def file_likeness(self, first: str, second: str) -> float:
        """The share of two files' words that both have. Twin build files and ports share most."""
        if not self._mentions.has_words(first) or not self._mentions.has_words(second):
            return 0
        own, other = (self._mentions.words_in(self.file_numbers[path]).hashes for path in (first, second))
        shared = len(np.intersect1d(own, other, assume_unique=True))
        return shared / (len(own) + len(other) - shared)

    def per_size(self, scores: np.ndarray) -> np.ndarray:
        """Discounts each score by the size of its file, since a large one shares words with anything."""
        return np.asarray(scores / np.log(self.vocabulary_sizes + WORDS_OF_SMALL_FILE))

    @property
    def vocabulary_sizes(self) -> np.ndarray:
        return self._mentions.sizes

    @property
    def file_numbers(self) -> dict[str, int]:
        return self._mentions.file_numbers


class TextSearch:
    """In the files as they are after the change."""

    def __init__(self, diff: TextDiff, words: WordIndex) -> None:
        self.diff = diff
        self.words = words
        self._lines: dict[str, Lines] = {}
        self._texts: dict[str, str] = {}
        self._rows: dict[tuple[str, str], list[int]] = {}
        for path, file in diff.files.items():
            self._keep(path, file.new_lines)

    def searchable_path(self, file: int) -> str | None:
        """Its path after the change. None if it is gone, not the project's own, or a record of the past."""
        path = self.words.paths[file]
        path = self.diff.moves.get(path, path)
        if path not in self.diff.change.new.blobs or self.diff.kind_of(path) in (None, FileKind.CHANGELOG):
            return None
        if is_notebook(path):
            return None
        return path

    def likeliest_files(self, scores: np.ndarray, near: str, count: int) -> list[str]:
        """Those with the best positive scores, counting also how much their paths resemble one."""
        ranked = []
        for file in best_first(scores, FILES_COMPARED).tolist():
            path = self.searchable_path(file)
            if path and scores[file] > 0:
                bonus = name_likeness(path, near) + (folder_of(path) == folder_of(near)) / 2
                bonus += (suffix_of(path) == suffix_of(near)) / 2
                ranked.append((-scores[file] * (2 + bonus), path))
        return [path for _, path in sorted(ranked)[:count]]

    def read(self, wishes: Iterable[Sequence[str]]) -> None:
        """Each clue lists files, the likeliest first. All get their first wish before any gets its second."""
        chosen: dict[str, None] = {}
        for path in chain.from_iterable(zip_longest(*wishes)):
            if path and path not in self.diff.touched and len(chosen) < MOST_FILES_READ:
                chosen[path] = None
        texts = self.diff.change.old_texts  # an untouched file is the same on both sides
        texts.prepare(chosen)
        for path in chosen:
            lines = texts.lines(path)
            if lines and not self.diff.is_generated(path, lines):
                self._keep(path, lines)

    def lines(self, path: str) -> Lines:
        """Empty for a file that was not read."""
        return self._lines.get(path, ())

    def text(self, path: str) -> str:
        return self._texts.get(path, "")

    def rows_with(self, path: str, name: str) -> list[int]:
        """The first few."""
        if (path, name) not in self._rows:
            self._rows[path, name] = _find_rows(self.text(path), name)
        return self._rows[path, name]

    def _keep(self, path: str, lines: Lines) -> None:
        self._lines[path] = lines
        self._texts[path] = "\n".join(lines)


def _words_of(name: str) -> list[str]:
    words: list[str] = WORD.findall(name)
    if is_version(name):  # the first may be part of a word, as in v1.2
        return words[1:]
    return words


def _find_rows(text: str, name: str) -> list[int]:
    rows: list[int] = []
    row = counted_to = 0
    start = find_whole(text, name)
    while start >= 0 and len(rows) < MOST_ROWS:
        row += text.count("\n", counted_to, start)
        rows.append(row)
        counted_to = text.find("\n", start)
        if counted_to < 0:
            break
        start = find_whole(text, name, counted_to)
    return rows
