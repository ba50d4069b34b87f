"""What many projects' small changes have in common: counts of edits and of code, and rewrite rules."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ctxrepair.feedback import progress
from ctxrepair.fix.members.edits.generators.rules import Rule, Rulebook
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.counts import Counts, fingerprints, ngrams, shape_fingerprints
from ctxrepair.fix.members.edits.ranking.edit_keys import edit_keys
from ctxrepair.learn.train.edit_examples import FOLDS, FixGroup
from ctxrepair.learn.train.edit_rules import Generalisation, generalise
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import Tokens, is_string, lex, unindented

# What only one group shows is its own habit, and is dropped.
FEWEST_GROUPS = 2
FEWEST_GROUPS_FOR_CODE = 3

# The most that one group adds to a count.
MOST_FOR_AN_EDIT = 12
MOST_FOR_A_RULE = 4
MOST_FOR_CODE = 10**6

LONGEST_STRING = 14  # characters; a longer one that two projects share was copied
RESULTS_PER_PATTERN = 60
MOST_RULES = 9000


class FoldedStatistics(NamedTuple):
    """Each is by language."""

    whole: dict[str, LanguageStatistics]
    without_fold: list[dict[str, LanguageStatistics]]  # for each fold, what the others teach


@dataclass(frozen=True)
class _GroupTally:
    """One group's changes in one language."""

    fold: int
    edits: Counts
    code: Counts
    shapes: Counts
    rules: Counter[Generalisation]


def learn_statistics(groups: list[FixGroup]) -> FoldedStatistics:
    languages: set[str] = set()
    for group in groups:
        languages.update(fix.language for fix in group.fixes)

    tallies: dict[str, list[_GroupTally]] = {language: [] for language in sorted(languages)}
    for group in progress(groups, "Counting edits", len(groups)):
        for language in tallies:
            tallies[language].append(_tally(language_named(language), group))

    def pooled(left_out: int | None) -> dict[str, LanguageStatistics]:
        statistics = {}
        for language, of_language in tallies.items():
            statistics[language] = _pool([tally for tally in of_language if tally.fold != left_out])
        return statistics

    return FoldedStatistics(whole=pooled(None), without_fold=list(map(pooled, range(FOLDS))))


def _tally(language: Language, group: FixGroup) -> _GroupTally:
    edits = []
    fixed_code: list[str] = []
    rules: Counter[Generalisation] = Counter()
    for fix in group.fixes:
        if fix.language != language.name:
            continue
        old = unindented(lex(language, fix.old))
        new = unindented(lex(language, fix.new))
        edits.append((old, [difference(old, new)]))  # an insertion is an edit at the end of an unknown line
        fixed_code += new
        rules.update(generalise(language, old, new))
    return _GroupTally(
        fold=group.fold,
        edits=Counts.of(edit_keys(language, edits)),
        code=Counts.of(ngrams(fingerprints(fixed_code))),
        shapes=Counts.of(ngrams(shape_fingerprints(language, fixed_code))),
        rules=rules,
    )


def _pool(tallies: Sequence[_GroupTally]) -> LanguageStatistics:
    return LanguageStatistics(
        edits=_shared_counts([tally.edits for tally in tallies], FEWEST_GROUPS, MOST_FOR_AN_EDIT),
        code=_shared_counts([tally.code for tally in tallies], FEWEST_GROUPS_FOR_CODE, MOST_FOR_CODE),
        shapes=_shared_counts([tally.shapes for tally in tallies], FEWEST_GROUPS, MOST_FOR_CODE),
        rules=_shared_rules(tallies),
    )


def _shared_counts(tables: Sequence[Counts], fewest_groups: int, most_from_one: int) -> Counts:
    """The sum of several groups' counts, for the keys that enough of them have."""
    keys = [np.zeros(0, np.uint32)]
    counts = [np.zeros(0)]
    for table in tables:
        keys.append(table.keys)
        counts.append(np.minimum(table.counts, most_from_one))
    distinct, places, groups = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
    totals = np.bincount(places, np.concatenate(counts)).astype(np.uint32)
    is_shared = groups >= fewest_groups
    return Counts(distinct[is_shared], totals[is_shared])


def _shared_rules(tallies: Sequence[_GroupTally]) -> Rulebook:
    """The commonest rules among those that enough groups have."""
    groups: Counter[Generalisation] = Counter()
    for tally in tallies:
        groups.update(tally.rules.keys())
    times_seen: Counter[Generalisation] = Counter()
    for tally in tallies:
        for rule, count in tally.rules.items():
            if groups[rule] >= FEWEST_GROUPS:
                times_seen[rule] += min(count, MOST_FOR_A_RULE)

    rules = []
    results_of: Counter[Tokens] = Counter()  # how many each pattern has
    for (pattern, result), count in times_seen.most_common():
        has_long_string = any(is_string(part) and len(part) > LONGEST_STRING for part in pattern + result)
        if not has_long_string and results_of[pattern] < RESULTS_PER_PATTERN:
            results_of[pattern] += 1
            rules.append(Rule(pattern, result, count))
    return Rulebook(rules[:MOST_RULES])
