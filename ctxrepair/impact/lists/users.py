"""Methods that the targets' text points to: they use a target, or hold what an edit replaced or names."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np

from ctxrepair.impact.lists.target_file import (
    TargetFile,
    code_tokens,
    is_compound,
    lines_of_edit,
    lines_with,
    stem_of,
)
from ctxrepair.impact.lists.target_uses import TargetUse, are_certain
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.shared_text import NAME_LENGTHS
from ctxrepair.index.bags import phrases_of, terms_of
from ctxrepair.index.companions import Companion
from ctxrepair.index.index import Index
from ctxrepair.index.places import PlaceKind
from ctxrepair.index.texts import Texts
from ctxrepair.store.arrays import Arrays, among, distinct, hashed

T = TypeVar("T")

MOST_HOLDERS = 12  # methods; what more of them hold is an idiom, and no link
MOST_REPLACED_LINES = 100  # that are looked for
MOST_VOTES = 3  # a long edit gives more, which say no more


class TextLinks:
    """For one file's targets. `uses` has each method that uses one."""

    def __init__(self, index: Index, target: TargetFile, uses: Mapping[int, TargetUse]) -> None:
        self._index = index
        self._target = target
        self._uses = uses

    @cached_property
    def methods(self) -> np.ndarray:
        holders = [*self._holders_of_word.values(), *(methods for _, methods in self._replaced)]
        return distinct(np.fromiter(self._uses, np.intp), *holders)

    def features(self, companions: Mapping[str, Companion]) -> Arrays:
        index, target, methods = self._index, self._target, self.methods
        uses = among(methods, np.fromiter(self._uses, np.intp))
        removed = [holders for word, holders in self._holders_of_word.items() if word in target.removed]
        paths = list(map(index.path_of, methods))
        location = location_features(target, paths, companions)
        same_file = location["same_file"]
        return {
            "uses": uses,
            "uses_for_certain": are_certain(self._uses, methods),
            "users": uses * np.log1p(len(self._uses)),
            "writes": uses * _holds_any(index, "writes", target.names)[methods],
            "constructs": uses * same_file * index.methods.constructor[methods],
            "replaced": self._votes([holders for _, holders in self._replaced]),
            "removed_words": self._votes(removed),
            "words": self._votes(list(self._holders_of_word.values())),
            "same_name": among(
                index.methods.name[methods], np.fromiter(map(hashed, target.names), np.uint32)
            ),
            **location,
            "size": np.log1p(index.methods.tokens[methods]),
            "candidates": np.full(len(methods), np.log1p(len(methods))),
        }

    def reasons(self, method: int, texts: Texts) -> Iterator[Reason]:
        """Those besides its uses. The index has only hashes, so the text must bear each one out."""
        path = self._index.path_of(method)
        first, last = int(self._index.methods.line[method]), int(self._index.methods.end_line[method])
        lines = (texts.lines(path) or ())[first - 1 : last]
        for phrases, holders in self._replaced:
            if method in holders and (line := self._line_with(phrases, lines)):
                yield Reason(ReasonKind.REPLACED_TEXT, Location(path, first + line - 1))
                break
        for word, holders in self._holders_of_word.items():
            if method in holders and (line := next(lines_with(word, lines), None)):
                yield Reason(ReasonKind.MENTIONS, Location(path, first + line - 1), names=(word,))
                break

    @cached_property
    def _holders_of_word(self) -> dict[str, np.ndarray]:
        """Of the uncommon names in the changed lines, or in a file that is not code; the rarest first."""
        target = self._target
        if target.language is None:
            words = sorted(filter(is_compound, target.words))
            spellings = ["{}", '"{}"', "'{}'"]  # a key of a configuration file is a string in the code
        else:
            words = sorted(word for word in target.words if target.edit and self._is_telling(word))
            spellings = ["{}"]
        groups = [terms_of("names", [spelling.format(word) for spelling in spellings]) for word in words]
        holders = self._holders("names", groups, all_of_group=False)
        return dict(_held_by_few(words, holders))

    @cached_property
    def _replaced(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each old line, the runs of tokens that are gone, and the methods that have them all."""
        edit, language = self._target.edit, self._target.language
        if edit is None or language is None:
            return []
        old, new, _ = lines_of_edit(edit)
        kept = set(phrases_of(code_tokens(language, new)).tolist())
        groups = []
        for line in old[:MOST_REPLACED_LINES]:
            if gone := set(phrases_of(code_tokens(language, [line])).tolist()) - kept:
                groups.append(np.array(sorted(gone), np.uint32))
        holders = self._holders("phrases", groups, all_of_group=True)
        return _held_by_few(groups, holders)

    def _is_telling(self, word: str) -> bool:
        """A plain word that both sides of an edit have is usually a local variable."""
        if word in self._target.names and len(self._index.declarations_named(word)) > 1:
            return False  # only its uses tell which of them is meant
        return is_compound(word) or (len(word) in NAME_LENGTHS and word in self._target.removed)

    def _holders(self, bag: str, groups: list[np.ndarray], all_of_group: bool) -> list[np.ndarray]:
        """For each group of terms, the methods besides the targets that have one of them, or all."""
        if not groups:
            return []
        index, terms = self._index, distinct(*groups)
        is_other = np.ones(len(index), bool)
        for place in self._target.targets:
            if place.kind == PlaceKind.METHOD:
                is_other[index.method_at(place.path, place.line)] = False

        overlap = index.bags[bag].overlap(terms)
        by_term = np.split(
            overlap.rows[np.argsort(overlap.terms, kind="stable")], np.cumsum(overlap.frequency)
        )
        holders = []
        for group in groups:
            rows = np.concatenate([by_term[number] for number in np.searchsorted(terms, group)])
            methods, counts = np.unique(rows[is_other[rows]], return_counts=True)
            holders.append(methods[counts == len(group)] if all_of_group else methods)
        return holders

    def _line_with(self, phrases: np.ndarray, lines: tuple[str, ...]) -> int | None:
        assert self._target.language
        wanted = set(phrases.tolist())
        for number, line in enumerate(lines, 1):
            if not wanted.isdisjoint(phrases_of(code_tokens(self._target.language, [line])).tolist()):
                return number
        return None

    def _votes(self, groups: list[np.ndarray]) -> np.ndarray:
        """Each word or line has one vote, which the methods that hold it share."""
        votes = np.zeros(len(self.methods))
        for holders in groups:
            votes[np.searchsorted(self.methods, holders)] += 1 / len(holders)
        return np.sqrt(np.minimum(votes, MOST_VOTES))


def location_features(target: TargetFile, paths: list[str], companions: Mapping[str, Companion]) -> Arrays:
    """Of the files that some methods or declarations are in."""
    same_file, same_name, share = np.zeros((3, len(paths)))
    for position, path in enumerate(paths):
        same_file[position] = path == target.path
        same_name[position] = stem_of(path) == stem_of(target.path)
        if path in companions:
            share[position] = companions[path].recent_share
    return {"same_file": same_file, "same_file_name": same_name, "changed_with": np.sqrt(share)}


def _held_by_few(things: list[T], holders: list[np.ndarray]) -> list[tuple[T, np.ndarray]]:
    """Each with the methods that hold it, the rarest first."""
    kept = []
    for thing, methods in zip(things, holders, strict=True):
        if 0 < len(methods) <= MOST_HOLDERS:
            kept.append((thing, methods))
    return sorted(kept, key=lambda pair: len(pair[1]))


def _holds_any(index: Index, bag: str, words: frozenset[str]) -> np.ndarray:
    overlap = index.bags[bag].overlap(distinct(terms_of(bag, words)))
    return np.bincount(overlap.rows, minlength=len(index)) > 0
