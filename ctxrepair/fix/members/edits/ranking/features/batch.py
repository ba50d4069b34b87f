"""Many candidates laid out in one array, so that numpy can measure them all at once."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.ranking.counts import LONGEST_NGRAM
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.lexer import BREAK, TokenEdit, Tokens, unindented

FeatureColumns = dict[str, np.ndarray]  # a feature's name -> its value for each candidate

MARGIN = LONGEST_NGRAM - 1  # the tokens on either side of an edit whose n-grams it changes


class EditBatch:
    """Each candidate is one edit: a span of the original, and its new tokens.

    An edit's window is its new tokens with a margin of the original on either side. All windows lie end to
    end in one array, and the whole original comes last, with margins from the lines around it:

        | margin new margin | margin new margin | ... | margin original margin |

    Indentation is left out.
    """

    def __init__(self, site: BugSite, candidates: Sequence[Tokens]) -> None:
        self.tokens = unindented(site.tokens)
        self.padded = _with_margins(site)
        self.edits: list[TokenEdit] = []
        windows = []
        for candidate in candidates:
            start, end, new = difference(site.tokens, candidate)
            new = unindented(new)
            self.edits.append((start, end, new))
            left_margin = self.padded[start : start + MARGIN]
            right_margin = self.padded[end + MARGIN : end + 2 * MARGIN]
            windows.append(left_margin + new + right_margin)
        windows.append(self.padded)

        # For each edit:
        starts, ends, new_tokens = zip(*self.edits, strict=True)
        self.starts = np.array(starts)
        self.ends = np.array(ends)
        self.old_sizes = self.ends - self.starts
        self.new_sizes = np.array(list(map(len, new_tokens)))
        lengths = np.append(self.new_sizes + 2 * MARGIN, len(self.padded))
        self._window_starts = np.cumsum(lengths) - lengths
        self.first_new = self._window_starts[:-1] + MARGIN  # where in the array its new tokens start

        # For each position in the array:
        all_tokens = list(chain.from_iterable(windows))
        self.vocabulary = list(dict.fromkeys(chain(self.padded, all_tokens)))
        number_of = {token: number for number, token in enumerate(self.vocabulary)}
        self.numbers = np.array([number_of[token] for token in all_tokens])
        self.owners = np.repeat(np.arange(len(lengths)), lengths)  # the number of its window
        past_margin = np.arange(len(all_tokens)) - self._window_starts[self.owners] - MARGIN
        self.past_new = past_margin - np.append(self.new_sizes, 0)[self.owners]  # 0 just after the new
        self.is_changed = past_margin >= 0  # the new tokens, and those whose n-grams reach back into them
        self.is_new = self.is_changed & (self.past_new < 0)

        self.original = slice(self._window_starts[-1], None)  # where in the array `padded` lies

    def __len__(self) -> int:
        return len(self.edits)

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum over each edit's window, of values that are given for the whole array."""
        return np.add.reduceat(values, self._window_starts, dtype=np.float32)[:-1]

    def least(self, values: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(values, self._window_starts)[:-1]

    def greatest(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self._window_starts)[:-1]

    def old_total(self, values: np.ndarray, beyond: int = 0) -> np.ndarray:
        """The sum over the tokens that each edit replaces, and so many after them."""
        running = np.append(0, np.cumsum(values[self.original]))
        return np.asarray(running[self.ends + MARGIN + beyond] - running[self.starts + MARGIN])


def _with_margins(site: BugSite) -> Tokens:
    """At an end of the file, the margin is made of breaks."""
    filler = (BREAK,) * MARGIN
    before = (filler + site.above[-MARGIN:])[-MARGIN:]
    after = (site.below[:MARGIN] + filler)[:MARGIN]
    return unindented(before + site.tokens + after)
