"""Reading an edit: what it took out and put in, and whether the same could be done to a look-alike."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ctxrepair.index.bags import PHRASE_TOKENS, phrases_of, terms_of
from ctxrepair.index.index import Index
from ctxrepair.store.cache import Arrays
from ctxrepair.syntax.alignment import common_ends, matching_blocks
from ctxrepair.syntax.compare import Version
from ctxrepair.syntax.tokens import TOKEN, is_literal, is_name, tokens_between_comments

MOST_LINES_SHOWN = 6


class Splice(NamedTuple):
    """Old tokens `start:stop` became new tokens `new_start:new_stop`."""

    start: int
    stop: int
    new_start: int
    new_stop: int


@dataclass(frozen=True)
class TokenDiff:
    """One method's edit. A removed method has no `new` version."""

    old: Version
    new: Version | None

    @cached_property
    def new_tokens(self) -> list[str]:
        return self.new.tokens if self.new else []

    @cached_property
    def splices(self) -> list[Splice]:
        old, new = self.old.tokens, self.new_tokens
        start, rest = common_ends(old, new)
        before, after = old[start : len(old) - rest], new[start : len(new) - rest]
        # A stray bracket or dot that happens to match does not split one edit in two.
        blocks = [(a, b, size) for a, b, size in matching_blocks(before, after) if size > 2] + [
            (len(before), len(after), 0)
        ]
        splices, a_end, b_end = [], 0, 0
        for a, b, size in blocks:
            if a > a_end or b > b_end:
                splices.append(Splice(start + a_end, start + a, start + b_end, start + b))
            a_end, b_end = a + size, b + size
        return splices

    @cached_property
    def removed(self) -> list[str]:
        return [token for each in self.splices for token in self.old.tokens[each.start : each.stop]]

    @cached_property
    def added(self) -> list[str]:
        return [token for each in self.splices for token in self.new_tokens[each.new_start : each.new_stop]]

    @cached_property
    def only_renames(self) -> bool:
        """Whether it just gives the method's own variables other names."""
        old, new = self.old.tokens, self.new_tokens
        renamed = {(a, b) for a, b in zip(old, new, strict=False) if a != b}
        old_names, new_names = set(old), set(new)
        bound = {name for name, after in pairwise(old) if after in ("=", ":", "in")}
        bound |= {parameter.name for parameter in self.old.method.parameters}
        return (
            self.new is not None
            and bool(renamed)
            and len(old) == len(new)
            and all(a in bound and a not in new_names and b not in old_names for a, b in renamed)
            and self.old.form.same_as(self.new.form, dict(renamed))
        )

    def traits(self) -> dict[str, float]:
        old, new = self.old.method, self.new.method if self.new else None
        touched = self.removed + self.added
        return {
            "edit_splices": len(self.splices),
            "edit_removed": len(self.removed),
            "edit_added": len(self.added),
            "edit_share": len(touched) / (len(self.old.tokens) + len(self.new_tokens) + 1),
            "edit_only_literals": all(map(is_literal, touched)),
            "edit_only_keywords": not any(is_literal(each) or not each.islower() for each in touched),
            "edit_adds_branch": self.added.count("if") - self.removed.count("if"),
            "edit_removes_method": new is None,
            "edit_parameters": len(new.parameters) - len(old.parameters) if new else 0,
            "edit_signature": bool(new and new.signature != old.signature),
            "edit_returns": bool(new and new.returns != old.returns),
            "edit_in_header": any(each.start <= self._header_tokens for each in self.splices),
            "edit_returned_value": "return" in touched,
            "edit_throws": any(each in ("throw", "throws", "raise") for each in touched),
        }

    def traces(self, index: Index) -> Arrays:
        """How much of what the edit removed, and added, each method has."""
        old_phrases, new_phrases = phrases_of(self.old.tokens), phrases_of(self.new_tokens)
        old_names, new_names = (
            terms_of("names", (token for token in tokens if is_name(token) or is_literal(token)))
            for tokens in (self.old.tokens, self.new_tokens)
        )
        around = [
            old_phrases[max(each.start - 2 * PHRASE_TOKENS, 0) : each.stop + PHRASE_TOKENS]
            for each in self.splices
        ]
        sought = {
            "removed": ("phrases", np.setdiff1d(old_phrases, new_phrases)),
            "added": ("phrases", np.setdiff1d(new_phrases, old_phrases)),
            "context": ("phrases", np.unique(np.concatenate([old_phrases[:0], *around]))),
            "dropped_names": ("names", np.setdiff1d(old_names, new_names)),
            "new_names": ("names", np.setdiff1d(new_names, old_names)),
            "touched_names": (
                "names",
                np.unique(terms_of("names", filter(is_name, self.removed + self.added))),
            ),
        }
        found = {}
        for name, (bag, terms) in sought.items():
            overlap = index.bags[bag].overlap(terms)
            share = np.bincount(overlap.rows, overlap.rarity[overlap.terms], len(index)) / (
                overlap.rarity.sum() + 1e-6
            )
            scarce = 1 / np.maximum(overlap.frequency - 1, 1)
            found[f"{name}_share"] = share
            found[f"{name}_scarcity"] = np.bincount(overlap.rows, scarce[overlap.terms], len(index))
        return found

    @cached_property
    def _header_tokens(self) -> int:
        method = self.old.method
        return len(
            TOKEN.findall(self.old.written[: method.header_end - method.start].decode(errors="replace"))
        )


@dataclass(frozen=True)
class LookAlike:
    """Another method, aligned with the old version of an edited one."""

    reading: TokenDiff
    text: str
    tokens: list[re.Match[str]]
    likeness: float  # the share of both methods' tokens that align
    places: list[tuple[Splice, int]]  # the splices that would fit, each with the token where it would start
    context: int  # the most tokens that agree around one of them, its own included

    @property
    def fit(self) -> float:
        return len(self.places) / max(len(self.reading.splices), 1)

    def first_line(self) -> int:
        """Of the first place, from 0 at the method's start."""
        return self.text.count("\n", 0, self._token(self.places[0][1]).start())

    def same_edit(self) -> tuple[str, str] | None:
        """Its lines before and after the edit, if that is short and uses no name that only the other has."""
        new, own = self.reading.new, {token[0] for token in self.tokens}
        foreign = (set(self.reading.old.tokens) - own) & set(self.reading.added)
        if not new or self.fit < 1 or any(map(is_name, foreign - {"if", "return", "null", "None"})):
            return None
        source, edited = list(TOKEN.finditer(new.code)), self.text
        for (start, stop, new_start, new_stop), place in reversed(self.places):
            left, right = _gap(self.tokens, place, place + stop - start)
            edited = edited[:left] + new.code[slice(*_gap(source, new_start, new_stop))] + edited[right:]
        before, after = self.text.replace("\r", "").split("\n"), edited.replace("\r", "").split("\n")
        first, rest = common_ends(before, after)
        before, after = before[first : len(before) - rest], after[first : len(after) - rest]
        return ("\n".join(before), "\n".join(after)) if len(before + after) <= MOST_LINES_SHOWN else None

    def _token(self, position: int) -> re.Match[str]:
        return self.tokens[min(position, len(self.tokens) - 1)]


def align(reading: TokenDiff, text: str) -> LookAlike:
    matches = tokens_between_comments(text, reading.old.outline.parsed.language.indented)
    old, tokens = reading.old.tokens, [match[0] for match in matches]
    blocks = matching_blocks(old, tokens)
    joined = f"\0{chr(0).join(tokens)}\0"
    places, context = [], 0
    for splice in reading.splices:
        wanted = reading.new_tokens[splice.new_start : splice.new_stop]
        if splice.start == splice.stop and len(wanted) > 3 and f"\0{chr(0).join(wanted)}\0" in joined:
            continue  # it has the addition already
        for a, b, size in blocks:
            if a <= splice.start and splice.stop <= a + size and size > splice.stop - splice.start + 1:
                places.append((splice, b + splice.start - a))
                context = max(context, size)
                break
    likeness = 2 * sum(size for _, _, size in blocks) / max(len(old) + len(tokens), 1)
    return LookAlike(reading, text, matches, likeness, places, context)


def _gap(tokens: list[re.Match[str]], start: int, stop: int) -> tuple[int, int]:
    """The characters between the tokens on either side of `start:stop`."""
    left = tokens[start - 1].end() if start else tokens[0].start()
    return left, tokens[stop].start() if stop < len(tokens) else tokens[-1].end()
