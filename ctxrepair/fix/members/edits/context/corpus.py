"""The other lines of the bug's file, and passages from the project, searchable by token and by likeness."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.member import Lines
from ctxrepair.syntax.lexer import Tokens, lex, unindented
from ctxrepair.syntax.sequences import joined, lines_of

NEIGHBOURS_WEIGHT = 0.2  # a line is more alike when the lines around it are alike too
NEARNESS_WEIGHT = 0.15  # and when it is close to the bug
LEAST_LIKENESS = 0.01  # a likeness serves as a strength in the pool, which must be positive
LINES_TRIED = 3  # for each distinct one that is wanted


class SimilarLine(NamedTuple):
    position: int  # in `Corpus.lines`
    likeness: float


class Corpus:
    """`lines` holds the file above the bug, the file below it, and then the passages from other files."""

    def __init__(self, site: BugSite, passages: list[Lines]) -> None:
        self.elsewhere = lex(site.language, chain.from_iterable(passages))
        above = lines_of(site.above)
        below = lines_of(site.below)
        self.lines = above + below + lines_of(self.elsewhere)
        self.gap = len(above)  # where in `lines` the bug's own were left out
        self.file_end = len(above) + len(below)

        # The same code as one stream of tokens, and as their numbers in the vocabulary.
        self.stream = unindented(site.above + site.below + self.elsewhere)
        self.vocabulary = {token: number for number, token in enumerate(dict.fromkeys(self.stream))}
        self.numbers = np.array([self.vocabulary[token] for token in self.stream], np.intp)

        # Each distinct pair of a line and a token in it, as two parallel arrays.
        line_numbers = np.repeat(np.arange(len(self.lines)), list(map(len, self.lines)))
        base = max(len(self.vocabulary), 1)
        pairs = np.unique(line_numbers * base + self.numbers)
        self._pair_lines, self._pair_tokens = np.divmod(pairs, base)

        lines_with_token = np.bincount(self._pair_tokens)
        self._rarity = np.log((len(self.lines) + 2) / (lines_with_token + 0.5))  # inverse document frequency
        self._line_weights = self._sum_by_line(self._rarity)

    def lines_above(self, count: int) -> list[Tokens]:
        return self.lines[max(self.gap - count, 0) : self.gap]

    def lines_below(self, count: int) -> list[Tokens]:
        return self.lines[self.gap : min(self.gap + count, self.file_end)]

    def distance(self, position: int) -> float:
        """How many lines lie between one of the file's and the bug; a half for its neighbours."""
        return abs(position - self.gap + 0.5)

    def likeness(self, tokens: Iterable[str]) -> np.ndarray:
        """For each of `lines`, the part of their tokens, weighted by rarity, that the two share."""
        known = [self.vocabulary[token] for token in set(tokens) if token in self.vocabulary]
        weights = np.zeros(len(self.vocabulary))
        weights[known] = self._rarity[known]
        shared = self._sum_by_line(weights)
        return np.asarray(2 * shared / (self._line_weights + weights.sum() + 1))

    @cached_property
    def place_likeness(self) -> np.ndarray:
        """For each line, how alike the lines around it are to those around the bug."""
        like_above = self.likeness(joined(self.lines_above(1)))
        like_below = self.likeness(joined(self.lines_below(1)))
        # That the bug's neighbours are like themselves says nothing.
        like_above[max(self.gap - 1, 0) : self.gap] = 0
        like_below[self.gap : self.gap + 1] = 0
        return np.asarray(np.roll(like_above, 1) + np.roll(like_below, -1))

    def similar(self, tokens: Tokens, in_file: int, elsewhere: int) -> list[SimilarLine]:
        """So many of the most similar distinct lines from the file, and then so many from other files."""
        scores = self.likeness(tokens) + NEIGHBOURS_WEIGHT * self.place_likeness
        distances = np.abs(np.arange(self.file_end) - self.gap + 0.5)
        scores[: self.file_end] += NEARNESS_WEIGHT / np.sqrt(1 + distances)

        by_code: dict[Tokens, SimilarLine] = {}

        def take_best(start: int, end: int, count: int) -> None:
            wanted = len(by_code) + count
            best_first = start + np.argsort(-scores[start:end], kind="stable")
            for position in best_first[: LINES_TRIED * count].tolist():
                if len(by_code) < wanted:
                    likeness = float(scores[position]) + LEAST_LIKENESS
                    by_code.setdefault(self.lines[position][1:], SimilarLine(position, likeness))

        take_best(0, self.file_end, in_file)
        take_best(self.file_end, len(self.lines), elsewhere)
        return list(by_code.values())

    def best_by_token(self, line_scores: np.ndarray) -> dict[str, float]:
        """For each token of the vocabulary, the best score of a line that holds it."""
        best = np.zeros(len(self.vocabulary))
        np.maximum.at(best, self._pair_tokens, line_scores[self._pair_lines])
        return dict(zip(self.vocabulary, best.tolist(), strict=True))

    def following(self, *lead: str) -> Counter[str]:
        """The tokens that come after these, anywhere."""
        return Counter(self.stream[at] for at in self.positions_after(lead))

    def positions_after(self, lead: Tokens) -> list[int]:
        """The positions in `stream` that come just after these tokens."""
        if not all(token in self.vocabulary for token in lead):
            return []
        possible_starts = self.numbers[: len(self.numbers) - len(lead)]
        starts = np.flatnonzero(possible_starts == self.vocabulary[lead[0]])
        for offset, token in enumerate(lead[1:], 1):
            starts = starts[self.numbers[starts + offset] == self.vocabulary[token]]
        positions: list[int] = (starts + len(lead)).tolist()
        return positions

    def _sum_by_line(self, token_weights: np.ndarray) -> np.ndarray:
        return np.bincount(self._pair_lines, token_weights[self._pair_tokens], len(self.lines))
