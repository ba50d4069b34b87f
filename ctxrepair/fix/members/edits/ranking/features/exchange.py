"""Exchange: the tokens that an edit brings in and takes out. One that it only moves is neither.

Most fixes turn on one token. So the most telling added token and the most telling removed one each lend
the edit all their features (`added_*`, `removed_*`), and where both are names, they are compared.
"""

from typing import NamedTuple

import numpy as np

from ctxrepair.fix.members.edits.context.likeness import spelling_likeness, word_likeness
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.ranking.features.batch import MARGIN, EditBatch, FeatureColumns
from ctxrepair.fix.members.edits.ranking.features.tokens import (
    FIRST_NAME_KIND,
    FIRST_OPERAND_KIND,
    NO_TOKEN,
    TokenFeatures,
)


class _NameComparison(NamedTuple):
    """Its fields are the names of features."""

    like_spelling: float
    like_words: float
    contains: int  # 1 if the new name holds the old, and -1 if the old holds the new
    same_type: int  # 1 if so, -1 if not, and 0 if either type is unknown


_NOT_TWO_NAMES = _NameComparison(-1, -1, -2, -2)  # each below any real value


def exchange_features(site: BugSite, batch: EditBatch, token_features: TokenFeatures) -> FeatureColumns:
    # These have a row for each token of the vocabulary, and a last one that stands for no token.
    by_token = {}
    for name, values in token_features.of(batch.vocabulary).items():
        by_token[name] = np.append(values, np.float32(NO_TOKEN))
    is_name = by_token["kind"] >= FIRST_NAME_KIND

    old_numbers = batch.numbers[batch.original]
    is_added, is_removed = _added_and_removed(batch)
    least_telling_first = _order_by_interest(by_token)
    interest = np.argsort(least_telling_first)  # 0 for no token
    added = least_telling_first[batch.greatest(interest[batch.numbers] * is_added)]
    removed = least_telling_first[(interest[old_numbers] * is_removed).max(axis=1)]

    features = {}
    for side, tokens in (("added", added), ("removed", removed)):
        for name, values in by_token.items():
            features[f"{side}_{name}"] = values[tokens]
    features |= _comparison_features(site, batch, removed, added, is_name)

    is_added_name = is_added & is_name[batch.numbers]
    is_new_to_line = by_token["in_line"][batch.numbers] == 0
    is_fresh = by_token["in_former_line"][old_numbers] == 0  # the line's last change brought it in
    return features | {
        "tokens_added": batch.total(is_added),
        "names_added": batch.total(is_added_name),
        "names_new_to_line": batch.total(is_added_name & is_new_to_line),
        "tokens_removed": is_removed.sum(axis=1),
        "names_removed": (is_removed & is_name[old_numbers]).sum(axis=1),
        "fresh_removed": (is_removed & is_fresh).sum(axis=1),
    }


def _added_and_removed(batch: EditBatch) -> tuple[np.ndarray, np.ndarray]:
    """A flag for each position in the batch, and a flag for each edit and position in the padded original."""
    old_numbers = batch.numbers[batch.original]
    positions = np.arange(len(old_numbers)) - MARGIN
    is_replaced = (positions >= batch.starts[:, None]) & (positions < batch.ends[:, None])

    # Which tokens of the vocabulary each window has on its old side, and on its new.
    windows_by_tokens = (len(batch) + 1, len(batch.vocabulary))
    on_old_side = np.zeros(windows_by_tokens, bool)
    edits, replaced = np.nonzero(is_replaced)
    on_old_side[edits, old_numbers[replaced]] = True
    on_new_side = np.zeros(windows_by_tokens, bool)
    on_new_side[batch.owners[batch.is_new], batch.numbers[batch.is_new]] = True

    is_added = batch.is_new & ~on_old_side[batch.owners, batch.numbers]
    is_removed = is_replaced & ~on_new_side[:-1, old_numbers]
    return is_added, is_removed


def _order_by_interest(by_token: FeatureColumns) -> np.ndarray:
    """No token, then marks and keywords, then literals, then names; in each class the commonest first."""
    kinds = by_token["kind"][:-1]
    uses = by_token["in_file"][:-1]
    no_token = len(kinds)
    return np.append(no_token, np.lexsort((-uses, kinds >= FIRST_OPERAND_KIND, kinds >= FIRST_NAME_KIND)))


def _comparison_features(
    site: BugSite, batch: EditBatch, removed: np.ndarray, added: np.ndarray, is_name: np.ndarray
) -> FeatureColumns:
    pairs = list(zip(removed.tolist(), added.tolist(), strict=True))
    comparisons = dict.fromkeys(pairs, _NOT_TWO_NAMES)
    for old, new in comparisons:
        if is_name[old] and is_name[new]:
            comparisons[old, new] = _compare(site, batch.vocabulary[old], batch.vocabulary[new])
    columns = np.array([comparisons[pair] for pair in pairs]).T
    return dict(zip(_NameComparison._fields, columns, strict=True))


def _compare(site: BugSite, old: str, new: str) -> _NameComparison:
    contains = 0
    if old in new:
        contains += 1
    if new in old:
        contains -= 1
    same_type = 0
    old_type, new_type = site.type_of(old), site.type_of(new)
    if old_type and new_type:
        same_type = 1 if old_type == new_type else -1
    return _NameComparison(spelling_likeness(old, new), word_likeness(old, new), contains, same_type)
