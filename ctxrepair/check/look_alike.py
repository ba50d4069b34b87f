"""Aligning another method with the old version of an edited one, to see whether the same edit fits it."""

import re
from difflib import Match
from typing import NamedTuple

from ctxrepair.check.token_diff import Splice, TokenDiff
from ctxrepair.syntax.alignment import common_ends, matching_blocks
from ctxrepair.syntax.lexer import find_tokens, find_tokens_between_comments, is_word

# These are choices.
LEAST_CONTEXT = 2  # tokens that must agree beside a splice's own; one does so by accident
SHORTEST_TELLING_ADDITION = 4  # tokens; most methods have a shorter one somewhere
MOST_LINES_SHOWN = 6  # of the same edit, old and new together, so that a warning stays short
GUARD_KEYWORDS = frozenset(("if", "return", "null", "None"))  # they look like names, but are valid anywhere


class Fit(NamedTuple):
    """A splice of the edit that could be made in the look-alike too."""

    splice: Splice
    start: int  # the look-alike's token where it would start
    context: int  # how many tokens agree around there, its own included


class LookAlike:
    def __init__(self, diff: TokenDiff, text: str) -> None:
        """`text` is the other method's whole lines."""
        self._diff = diff
        self._text = text
        self._matches = find_tokens_between_comments(diff.old.language, text)
        self._tokens = [match[0] for match in self._matches]

        blocks = matching_blocks(diff.old.tokens, self._tokens)
        aligned = sum(block.size for block in blocks)
        self.likeness = 2 * aligned / max(len(diff.old.tokens) + len(self._tokens), 1)  # from 0 to 1
        self.fits: list[Fit] = []
        for splice in diff.splices:
            fit = _fit_within(blocks, splice)
            if fit and not self._has_addition(splice):
                self.fits.append(fit)

    @property
    def share_fitting(self) -> float:
        """Of the edit's splices. It is 1 if the whole edit could be made here."""
        return len(self.fits) / max(len(self._diff.splices), 1)

    @property
    def context(self) -> int:
        """The most tokens that agree around one splice."""
        return max((fit.context for fit in self.fits), default=0)

    def line_of(self, fit: Fit) -> int:
        """Counted from 0 at the method's start."""
        token = self._matches[min(fit.start, len(self._matches) - 1)]
        return self._text.count("\n", 0, token.start())

    def edited_lines(self) -> list[str] | None:
        """The method's whole lines after the same edit, if all of that fits and makes sense here."""
        if not self._diff.new or self.share_fitting < 1 or self._needs_foreign_name():
            return None
        return _lines(self._edited_text(self._diff.new.code))

    def same_edit(self) -> tuple[str, str] | None:
        """The lines that the same edit would change, before and after, if they are few."""
        after = self.edited_lines()
        if after is None:
            return None
        before = _lines(self._text)
        prefix, suffix = common_ends(before, after)
        old_lines = before[prefix : len(before) - suffix]
        new_lines = after[prefix : len(after) - suffix]
        if len(old_lines) + len(new_lines) > MOST_LINES_SHOWN:
            return None
        return "\n".join(old_lines), "\n".join(new_lines)

    def _has_addition(self, splice: Splice) -> bool:
        """Whether a splice only adds code, which this method has already."""
        added = self._diff.added_by(splice)
        if splice.removed_count or len(added) < SHORTEST_TELLING_ADDITION:
            return False
        return _searchable(added) in _searchable(self._tokens)

    def _needs_foreign_name(self) -> bool:
        """Whether the edit adds a use of a name that the edited method had and this one lacks."""
        only_in_edited = set(self._diff.old.tokens) - set(self._tokens)
        foreign = only_in_edited.intersection(self._diff.added) - GUARD_KEYWORDS
        return any(map(is_word, foreign))

    def _edited_text(self, new_code: str) -> str:
        """This method's text with each splice copied in from the edited method, spacing and all."""
        new_matches = find_tokens(self._diff.old.language, new_code)
        text = self._text
        for fit in reversed(self.fits):  # so that the earlier positions stay true
            splice = fit.splice
            replaced = _characters(self._matches, fit.start, fit.start + splice.removed_count)
            replacement = new_code[_characters(new_matches, splice.new_start, splice.new_stop)]
            text = text[: replaced.start] + replacement + text[replaced.stop :]
        return text


def _fit_within(blocks: list[Match], splice: Splice) -> Fit | None:
    """A splice fits if its old tokens lie in one run that both methods have, with some context."""
    for block in blocks:
        lies_within = block.a <= splice.start and splice.stop <= block.a + block.size
        if lies_within and block.size >= splice.removed_count + LEAST_CONTEXT:
            return Fit(splice, start=block.b + splice.start - block.a, context=block.size)
    return None


def _characters(tokens: list[re.Match[str]], start: int, stop: int) -> slice:
    """Those of tokens `start:stop`, with the space on either side."""
    left = tokens[start - 1].end() if start else tokens[0].start()
    right = tokens[stop].start() if stop < len(tokens) else tokens[-1].end()
    return slice(left, right)


def _searchable(tokens: list[str]) -> str:
    """A string in which only whole runs of tokens can be found."""
    return "\0" + "\0".join(tokens) + "\0"


def _lines(text: str) -> list[str]:
    return text.replace("\r", "").split("\n")
