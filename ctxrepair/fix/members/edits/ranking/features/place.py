"""Place: what kind of line the bug is, where in it an edit falls, and how large the edit is.

From these the trees learn such things as that conditions get their operators changed, and that an edit of a
whole expression is likelier than one that cuts across it. A `kind` is that of `tokens.py`.
"""

import numpy as np

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.ranking.features.batch import MARGIN, EditBatch, FeatureColumns
from ctxrepair.fix.members.edits.ranking.features.tokens import BREAK_KIND, NO_TOKEN, kind
from ctxrepair.syntax.lexer import BREAK, Tokens

_FIRST_WORDS = {"return": 0, "if": 1, "raise": 2, "throw": 3, "for": 4}
_DEPTH_CHANGE = {"(": 1, "[": 1, ")": -1, "]": -1}  # braces are mostly blocks, and do not count


def place_features(site: BugSite, batch: EditBatch) -> FeatureColumns:
    starts, ends = batch.starts, batch.ends
    kinds = np.array([kind(site.language, token) for token in batch.vocabulary])[batch.numbers]
    old_kinds = kinds[batch.original]
    is_break = kinds == BREAK_KIND
    is_expression = np.zeros((len(batch.tokens) + 1, len(batch.tokens) + 1))
    for start, end in site.expressions:
        is_expression[start, end] = 1

    features = {name: np.full(len(batch), value) for name, value in _line_features(site, batch).items()}
    return features | {
        "start": starts,
        "after_end": len(batch.tokens) - ends,
        "old_size": batch.old_sizes,
        "new_size": batch.new_sizes,
        "growth": batch.new_sizes - batch.old_sizes,
        "depth": _bracket_depths(batch.tokens)[starts],
        "whole_expression": is_expression[starts, ends],
        "left_kind": old_kinds[starts + MARGIN - 1],
        "right_kind": old_kinds[ends + MARGIN],
        "old_first_kind": np.where(batch.old_sizes > 0, old_kinds[starts + MARGIN], NO_TOKEN),
        "new_first_kind": np.where(batch.new_sizes > 0, kinds[batch.first_new], NO_TOKEN),
        "new_lines": batch.total(is_break & batch.is_new) - batch.old_total(is_break),
        "lines_kept": _lines_outside(batch),
    }


def _line_features(site: BugSite, batch: EditBatch) -> dict[str, int]:
    """Those that are the same for every candidate."""
    previous_token = batch.padded[MARGIN - 1]
    first_token = batch.padded[MARGIN + 1]  # after the line's break
    return {
        "tokens": len(batch.tokens),
        "lines": batch.tokens.count(BREAK),
        "insert": site.bug.insert,
        "broken": site.is_broken,
        "indented": site.language.indented,
        "first_kind": kind(site.language, first_token),
        "first_word": _FIRST_WORDS.get(first_token, len(_FIRST_WORDS)),
        "previous_kind": kind(site.language, previous_token),
        "next_kind": kind(site.language, batch.padded[-MARGIN + 1]),  # after the next line's break
        "dynamic": site.language.dynamic,
        "method_above": len(site.method_above),
        "method_below": len(site.method_below),
    }


def _lines_outside(batch: EditBatch) -> np.ndarray:
    """How many of the bug's lines end before each edit starts, or start after it ends."""
    breaks = np.array([at for at, token in enumerate((*batch.tokens, BREAK)) if token == BREAK])
    starts, ends = batch.starts[:, None], batch.ends[:, None]
    return np.asarray((breaks[1:] < starts).sum(axis=1) + (breaks[:-1] >= ends).sum(axis=1))


def _bracket_depths(tokens: Tokens) -> np.ndarray:
    """How many brackets are open before each token, and after the last."""
    changes = [_DEPTH_CHANGE.get(token, 0) for token in tokens]
    return np.cumsum([0, *changes])
