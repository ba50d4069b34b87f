"""A bug's file, project and history, read as tokens: the stock that edits are cut from and judged by."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ctxrepair.fix.members.edits.context.search import Declaration, ProjectContext, declarations_in
from ctxrepair.fix.members.edits.context.site import BugSite, remoteness
from ctxrepair.syntax.lexer import BREAK, Tokens, lex, unindented
from ctxrepair.syntax.tokens import words

NEIGHBOURS_WEIGHT = 0.2  # a line is more alike when the lines around it are alike too
LONGEST_REWRITE = 8  # lines


class Rewrite(NamedTuple):
    """A recent change, as lines of tokens."""

    old: list[Tokens]
    new: list[Tokens]
    age: int
    same_file: bool


def lines_of(tokens: Tokens) -> list[Tokens]:
    starts = [position for position, token in enumerate(tokens) if token[0] == BREAK]
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


@lru_cache(maxsize=50_000)
def _letter_pairs(name: str) -> frozenset[str]:
    padded = f"^{name.lower().replace('_', '')}$"
    return frozenset(padded[at : at + 2] for at in range(len(padded) - 1))


def spelling_likeness(first: str, second: str) -> float:
    ours, theirs = _letter_pairs(first), _letter_pairs(second)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def word_likeness(first: str, second: str) -> float:
    ours, theirs = words(first), words(second)
    return 2 * sum(word in theirs for word in ours) / (len(ours) + len(theirs) or 1)


class Corpus:
    def __init__(self, site: BugSite, surroundings: ProjectContext) -> None:
        self.site, self.surroundings = site, surroundings
        self.elsewhere = lex(site.language, chain.from_iterable(surroundings.passages))
        above, below = lines_of(site.above), lines_of(site.below)
        self.lines = above + below + lines_of(self.elsewhere)  # the bug's own are left out
        self.gap = len(above)  # where they were
        self.file_size = len(above) + len(below)
        self.stream = unindented(site.above + site.below + self.elsewhere)
        self.vocabulary = {token: number for number, token in enumerate(dict.fromkeys(self.stream))}
        self.numbers = np.array([self.vocabulary[token] for token in self.stream], np.intp)
        self.line_numbers = np.repeat(np.arange(len(self.lines)), [len(line) for line in self.lines])
        size = max(len(self.vocabulary), 1)
        self._line_of, self._token_of = np.divmod(np.unique(self.line_numbers * size + self.numbers), size)
        self._rarity = np.log((len(self.lines) + 2) / (np.bincount(self._token_of) + 0.5))
        self._line_weights = np.bincount(self._line_of, self._rarity[self._token_of], len(self.lines))

    def likeness(self, tokens: Iterable[str]) -> np.ndarray:
        """For each of `lines`, the part of their tokens, weighted by rarity, that the two share."""
        wanted = np.zeros(len(self.vocabulary))
        known = [self.vocabulary[token] for token in set(tokens) if token in self.vocabulary]
        wanted[known] = self._rarity[known]
        shared = np.bincount(self._line_of, wanted[self._token_of], len(self.lines))
        return np.asarray(2 * shared / (self._line_weights + wanted.sum() + 1))

    @cached_property
    def place_likeness(self) -> np.ndarray:
        """For each line, how alike the lines around it are to those around the bug."""
        above, below = self.lines[: self.gap][-1:], self.lines[self.gap : self.file_size][:1]
        before, after = self.likeness(chain(*above)), self.likeness(chain(*below))
        before[max(self.gap - 1, 0) : self.gap] = after[self.gap : self.gap + 1] = 0
        return np.asarray(np.roll(before, 1) + np.roll(after, -1))

    def similar(self, tokens: Tokens, in_file: int, elsewhere: int) -> list[tuple[int, float]]:
        """The positions in `lines` of the most similar distinct ones, with their likeness."""
        scores = self.likeness(tokens) + NEIGHBOURS_WEIGHT * self.place_likeness
        scores[: self.file_size] += 0.15 / np.sqrt(1 + np.abs(np.arange(self.file_size) - self.gap + 0.5))
        found: dict[Tokens, tuple[int, float]] = {}
        for start, end, count in ((0, self.file_size, in_file), (self.file_size, len(self.lines), elsewhere)):
            wanted = len(found) + count
            for position in (start + np.argsort(-scores[start:end], kind="stable")[: 3 * count]).tolist():
                if len(found) < wanted:
                    found.setdefault(self.lines[position][1:], (position, float(scores[position]) + 0.01))
        return list(found.values())

    def best_by_token(self, line_scores: np.ndarray) -> np.ndarray:
        """For each token of the vocabulary, the best score of a line that holds it."""
        best = np.zeros(len(self.vocabulary))
        np.maximum.at(best, self._token_of, line_scores[self._line_of])
        return best

    def following(self, *lead: str) -> Counter[str]:
        """The tokens that come after these, anywhere."""
        return Counter(self.stream[at] for at in self.positions_after(lead))

    def positions_after(self, lead: Tokens) -> list[int]:
        if not all(token in self.vocabulary for token in lead):
            return []
        found = np.flatnonzero(self.numbers[: len(self.numbers) - len(lead)] == self.vocabulary[lead[0]])
        for offset, token in enumerate(lead[1:], 1):
            found = found[self.numbers[found + offset] == self.vocabulary[token]]
        positions: list[int] = (found + len(lead)).tolist()
        return positions

    @cached_property
    def near_values(self) -> list[str]:
        """Names that stand for values at the bug, the nearest first."""
        site = self.site
        above = site.method_above + site.tokens
        tokens = above + site.method_below
        distances: dict[str, int] = {}
        for at, (before, token, after) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False), 1):
            if before != "." and after != "(" and site.is_name(token):
                declared = token in site.variables or token in site.fields
                distance = remoteness(at - len(above)) * (1 if declared else 4)
                if declared or token not in self.declared_later:
                    distances[token] = min(distance, distances.get(token, distance))
        return list(dict.fromkeys([*sorted(distances, key=distances.__getitem__), *site.variables]))

    @cached_property
    def declared_later(self) -> set[str]:
        """Locals that have no value yet at the bug."""
        site = self.site
        known = {
            *site.variables,
            *site.outline.imports,
            *(site.fields if site.language.implicit_self else ()),
        }
        return {each.name for each in site.method.variables} - known if site.method else set()

    @cached_property
    def near_names(self) -> list[str]:
        """Every name in the file, the nearest first."""
        above, below = self.site.above[::-1], self.site.below
        tokens = chain(self.site.tokens, chain(*zip(above, below, strict=False)), above, below)
        return [token for token in dict.fromkeys(tokens) if self.site.is_name(token)]

    @cached_property
    def declarations(self) -> list[Declaration]:
        return declarations_in(self.site.outline) + self.surroundings.declarations

    @cached_property
    def declared(self) -> dict[str, list[Declaration]]:
        found: dict[str, list[Declaration]] = {}
        for declaration in self.declarations:
            found.setdefault(declaration.name, []).append(declaration)
        return found

    @cached_property
    def members(self) -> dict[str, dict[str, None]]:
        """Class -> the names of its methods and fields, as an ordered set."""
        found: dict[str, dict[str, None]] = {}
        for declaration in self.declarations:
            found.setdefault(declaration.owner, {})[declaration.name] = None
        return found

    def members_of(self, receiver: str) -> dict[str, None]:
        """What may follow `receiver.`, as far as its type is known."""
        site = self.site
        types = [site.type_of(receiver) or receiver]
        if receiver in site.language.self_names:
            classes = [scope for scope in site.scopes if scope.is_class][:1]
            types = [name.rpartition(".")[2] for scope in classes for name in (scope.name, *scope.supers)]
        return {name: None for owner in types for name in self.members.get(owner, ())}

    @cached_property
    def rewrites(self) -> list[Rewrite]:
        language = self.site.language
        return [
            Rewrite(lines_of(lex(language, old)), lines_of(lex(language, new)), age, same_file)
            for old, new, age, same_file in self.surroundings.changes
        ]

    @cached_property
    def former_lines(self) -> list[tuple[Tokens, int]]:
        """What the bug's first line was before each change to it, with its age; empty where it was added."""
        current, found = next(iter(lines_of(self.site.tokens)), ())[1:], []
        for old, new, age, same_file in self.rewrites:
            if same_file and current and any(line[1:] == current for line in new):
                current = closest_line(current, old)[1:]
                found.append((current, age))
        return found


def closest_line(tokens: Tokens, lines: list[Tokens]) -> Tokens:
    wanted = set(tokens)
    return max(lines, key=lambda line: len(wanted.intersection(line)) / len(wanted.union(line)), default=())
