"""Choosing the fixes that the `edits` engine's trees learn from."""

from collections import Counter
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.learn.mining.fixes import MinedFix
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import is_string, lex, without_breaks

# An example's features come from statistics that its own fold had no part in, as a user's will.
FOLDS = 8
HELD_OUT_FOLDS = 1  # the first; it measures and calibrates the ranker before it is fitted to everything
FEWEST_EXAMPLES = 20

# The most that are taken from one group, so that no project outweighs the rest.
ONE_LINE_FIXES = 84
LONGER_FIXES = 40

# The generators seldom make a fix that brings in more, and a fix that they miss teaches the trees nothing.
MOST_NEW_TOKENS = 16
LONGEST_NEW_STRING = 24  # characters


class FixGroup(NamedTuple):
    """A repository's changes, or a part of them when there are few repositories."""

    repository: str
    fold: int
    fixes: list[MinedFix]


class ChosenFix(NamedTuple):
    repository: str
    fold: int
    fix: MinedFix


def deal_into_folds(mined: dict[str, list[MinedFix]]) -> list[FixGroup]:
    """Each repository goes to one fold. With fewer repositories than folds, each is split by commit."""
    groups = []
    for number, (name, fixes) in enumerate(mined.items()):
        if len(mined) >= FOLDS:
            groups.append(FixGroup(name, number % FOLDS, fixes))
            continue
        for fold in range(FOLDS):
            groups.append(FixGroup(name, fold, [fix for fix in fixes if lot_of(fix) % FOLDS == fold]))
    return groups


def choose_fixes(groups: list[FixGroup]) -> list[ChosenFix]:
    chosen = []
    for group in groups:
        for fix in _best_of(group):
            chosen.append(ChosenFix(group.repository, group.fold, fix))
    return chosen


def require_enough(examples: int, fewest: float = FEWEST_EXAMPLES) -> None:
    if examples < fewest:
        raise CtxError("these histories hold too few small fixes to learn from; add more repositories")


def lot_of(fix: MinedFix) -> int:
    """A number that is as good as random, and the same in every run."""
    return int(fix.commit, 16)


def _best_of(group: FixGroup) -> list[MinedFix]:
    """Commits of one hunk, and first those that call themselves fixes. They keep their order."""
    eligible = [fix for fix in group.fixes if fix.hunks == 1 and not fix.string_only]
    if group.fold >= HELD_OUT_FOLDS:  # calibration must see the hopeless ones too
        eligible = list(filter(_is_within_reach, eligible))
    best_first = sorted(eligible, key=lambda fix: (not fix.called_a_fix, fix.commit))
    one_line = [fix for fix in best_first if fix.one_line]
    longer = [fix for fix in best_first if not fix.one_line]
    kept = {*one_line[:ONE_LINE_FIXES], *longer[:LONGER_FIXES]}
    return [fix for fix in eligible if fix in kept]


def _is_within_reach(fix: MinedFix) -> bool:
    language = language_named(fix.language)
    old = Counter(without_breaks(lex(language, fix.old)))
    added = Counter(without_breaks(lex(language, fix.new))) - old
    has_new_text = any(is_string(token) and len(token) > LONGEST_NEW_STRING for token in added)
    return added.total() <= MOST_NEW_TOKENS and not has_new_text
