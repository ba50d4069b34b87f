"""Choosing the fixes that the `edits` engine's trees learn from."""

from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.learn.mining.fixes import MinedFix

# An example's features come from statistics that its own fold had no part in, as a user's will.
FOLDS = 8
HELD_OUT_FOLDS = 1  # the first; it measures and calibrates the ranker before it is fitted to everything
FEWEST_EXAMPLES = 20

# The most that are taken from one group, so that no project outweighs the rest.
ONE_LINE_FIXES = 260
LONGER_FIXES = 50
FURTHER_INSERTIONS = 35
LONGEST_INSERTION = 3  # lines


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
        for fix in _best_of(group.fixes):
            chosen.append(ChosenFix(group.repository, group.fold, fix))
    return chosen


def require_enough(examples: int, fewest: float = FEWEST_EXAMPLES) -> None:
    if examples < fewest:
        raise CtxError("these histories hold too few small fixes to learn from; add more repositories")


def lot_of(fix: MinedFix) -> int:
    """A number that is as good as random, and the same in every run."""
    return int(fix.commit, 16)


def _best_of(fixes: list[MinedFix]) -> list[MinedFix]:
    """Commits of one hunk, and first those that call themselves fixes. They keep their order."""
    eligible = [fix for fix in fixes if fix.hunks == 1 and not fix.string_only]
    best_first = sorted(eligible, key=lambda fix: (not fix.called_a_fix, fix.commit))
    one_line = [fix for fix in best_first if fix.one_line]
    longer = [fix for fix in best_first if not fix.one_line]

    insertions = [fix for fix in longer[LONGER_FIXES:] if not fix.old and len(fix.new) <= LONGEST_INSERTION]
    insertions.sort(key=lambda fix: len(fix.new) > 1)
    kept = {*one_line[:ONE_LINE_FIXES], *longer[:LONGER_FIXES], *insertions[:FURTHER_INSERTIONS]}
    return [fix for fix in eligible if fix in kept]
