"""What many projects' small changes have in common: counts of edits and of code, rules and idioms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ctxrepair.fix.members.edits.generators.idioms import PLACES
from ctxrepair.fix.members.edits.generators.rules import Rule, Rulebook
from ctxrepair.fix.members.edits.model import LanguageStatistics, pack_rules
from ctxrepair.fix.members.edits.ranking.counts import Counts, fingerprints
from ctxrepair.learn.train.edit_examples import FOLDS
from ctxrepair.learn.train.edit_rules import Generalisation
from ctxrepair.learn.train.edit_tallies import GroupTally
from ctxrepair.syntax.lexer import Tokens, is_break, is_string

# What only one group shows is its own habit, and is dropped.
FEWEST_GROUPS = 2
FEWEST_GROUPS_FOR_CODE = 3

# The most that one group adds to a count.
MOST_FOR_AN_EDIT = 12
MOST_FOR_A_RULE = 4
MOST_FOR_CODE = 10**6

FOREIGN_SIGHTINGS = 8  # of a rule in other languages are worth one in its own
LONGEST_STRING = 14  # characters; a longer one that two projects share was copied
RESULTS_PER_PATTERN = 60
IDIOMS_PER_PLACE = 200
MOST_RULES = 9000


class FoldedStatistics(NamedTuple):
    """Each is by language."""

    whole: dict[str, LanguageStatistics]
    without_fold: list[dict[str, LanguageStatistics]]  # for each fold, what the others teach


def learn_statistics(tallies: Sequence[GroupTally]) -> FoldedStatistics:
    languages = sorted({tally.language for tally in tallies})
    tallies = _without_lone_rules(tallies)

    def pooled(left_out: int | None) -> dict[str, LanguageStatistics]:
        return _pool([tally for tally in tallies if tally.fold != left_out], languages)

    return FoldedStatistics(whole=pooled(None), without_fold=list(map(pooled, range(FOLDS))))


def _without_lone_rules(tallies: Sequence[GroupTally]) -> list[GroupTally]:
    """Most rules are in one group alone. Dropping them once saves time for every fold."""
    groups = _groups_with_each_rule(tallies)
    trimmed = []
    for tally in tallies:
        shared = {rule: count for rule, count in tally.rules.items() if groups[rule] >= FEWEST_GROUPS}
        trimmed.append(replace(tally, rules=Counter(shared)))
    return trimmed


def _groups_with_each_rule(tallies: Sequence[GroupTally]) -> Counter[Generalisation]:
    groups: Counter[Generalisation] = Counter()
    for tally in tallies:
        groups.update(tally.rules.keys())
    return groups


def _pool(tallies: Sequence[GroupTally], languages: list[str]) -> dict[str, LanguageStatistics]:
    anywhere = _shared_counts([tally.fix_edits for tally in tallies], FEWEST_GROUPS, MOST_FOR_AN_EDIT)
    groups = _groups_with_each_rule(tallies)
    shared_rules = {rule for rule, count in groups.items() if count >= FEWEST_GROUPS}
    seen_anywhere = _times_seen(tallies, shared_rules)

    statistics = {}
    for language in languages:
        own = [tally for tally in tallies if tally.language == language]
        shapes = _shared_counts([tally.shapes for tally in own], FEWEST_GROUPS, MOST_FOR_CODE)
        code = _shared_counts([tally.code for tally in own], FEWEST_GROUPS_FOR_CODE, MOST_FOR_CODE)
        statistics[language] = LanguageStatistics(
            edits=_shared_counts([tally.edits for tally in own], FEWEST_GROUPS, MOST_FOR_AN_EDIT),
            code=code,
            shapes=shapes,
            packed_rules=pack_rules(_rulebook(_times_seen(own, shared_rules), seen_anywhere, code)),
            anywhere=anywhere,
        )
    return statistics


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


def _times_seen(tallies: Sequence[GroupTally], wanted: set[Generalisation]) -> Counter[Generalisation]:
    times_seen: Counter[Generalisation] = Counter()
    for tally in tallies:
        for rule, count in tally.rules.items():
            if rule in wanted:
                times_seen[rule] += min(count, MOST_FOR_A_RULE)
    return times_seen


def _rulebook(own: Counter[Generalisation], anywhere: Counter[Generalisation], code: Counts) -> Rulebook:
    """A language's commonest rules. Those of other languages count too, if its code has all their tokens."""
    times_seen: Counter[Generalisation] = Counter()
    for rule, count in anywhere.items():
        foreign = (count - own[rule]) // FOREIGN_SIGHTINGS
        if own[rule] or (foreign and _is_spelt_in(code, rule)):
            times_seen[rule] = own[rule] + foreign

    rules = []
    results_of: Counter[Tokens] = Counter()  # how many each pattern has
    for (pattern, result), count in times_seen.most_common():
        has_long_string = any(is_string(part) and len(part) > LONGEST_STRING for part in pattern + result)
        most = IDIOMS_PER_PLACE if pattern[0] in PLACES else RESULTS_PER_PATTERN
        if not has_long_string and results_of[pattern] < most:
            results_of[pattern] += 1
            rules.append(Rule(pattern, result, count))
    return Rulebook(rules[:MOST_RULES])


def _is_spelt_in(code: Counts, rule: Generalisation) -> bool:
    """Statements and blocks never are: Python's `if x:` has no token that Java lacks."""
    parts = [part for part in rule.pattern + rule.result if part[0] != "§"]
    if any(map(is_break, rule.result)):
        return False
    return bool(code.look_up(fingerprints(parts)).all())
