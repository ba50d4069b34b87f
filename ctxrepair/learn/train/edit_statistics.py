"""What many projects' one-line changes have in common: counts of edits and of code, and rewrite rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ctxrepair.fix.members.edits.generators.borrowing import blocks
from ctxrepair.fix.members.edits.generators.rules import (
    HOLES,
    MATCHED,
    NAME,
    RUN,
    SLOTS,
    STATEMENT,
    STRING,
    Rule,
    Rulebook,
)
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.counts import Counts, edit_keys, fingerprints, runs, shape
from ctxrepair.learn.mining.fixes import MinedFix
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import BREAK, TokenEdit, Tokens, is_string, is_word, lex, nesting, unindented

# A group is a project, or a part of one when there are few. What only one group shows is its own habit.
MOST_FROM_A_GROUP = 12
FEWEST_GROUPS = 2
FEWEST_GROUPS_FOR_CODE = 3
LONGEST_PATTERN, LONGEST_RESULT = 8, 12
LONGEST_STRING = 14  # characters; a longer one that two projects share was copied
RESULTS_PER_PATTERN = 60
MOST_RULES = 9000


@dataclass(frozen=True)
class Tally:
    """One group's changes in one language."""

    edits: Counts
    code: Counts
    shapes: Counts
    rules: Counter[tuple[Tokens, Tokens]]


def tally(language_name: str, fixes: Sequence[MinedFix]) -> Tally:
    language = language_named(language_name)
    pairs = [(unindented(lex(language, fix.old)), unindented(lex(language, fix.new))) for fix in fixes]
    # An insertion is counted as an edit at the end of an unknown line.
    edits = [(old, [difference(old, new)]) for old, new in pairs]
    code = [token for _, new in pairs for token in new]
    return Tally(
        Counts.of(edit_keys(language, edits)),
        Counts.of(runs(fingerprints(code))),
        Counts.of(runs(fingerprints(shape(language, token) for token in code))),
        Counter(rule for old, new in pairs for rule in dict.fromkeys(_rules(language, old, new))),
    )


def pool_tallies(tallies: Sequence[Tally]) -> LanguageStatistics:
    seen: Counter[tuple[Tokens, Tokens]] = Counter()
    groups: Counter[tuple[Tokens, Tokens]] = Counter()
    for each in tallies:
        groups.update(each.rules.keys())
    for each in tallies:
        seen.update(
            {rule: min(count, 4) for rule, count in each.rules.items() if groups[rule] >= FEWEST_GROUPS}
        )
    rules: list[Rule] = []
    taken: Counter[Tokens] = Counter()
    for (pattern, result), count in seen.most_common():
        if any(is_string(part) and len(part) > LONGEST_STRING for part in pattern + result):
            continue
        taken[pattern] += 1
        if taken[pattern] <= RESULTS_PER_PATTERN and len(rules) < MOST_RULES:
            rules.append((pattern, result, count))
    return LanguageStatistics(
        _shared([each.edits for each in tallies], FEWEST_GROUPS, MOST_FROM_A_GROUP),
        _shared([each.code for each in tallies], FEWEST_GROUPS_FOR_CODE, 10**6),
        _shared([each.shapes for each in tallies], FEWEST_GROUPS, 10**6),
        Rulebook(rules),
    )


def _shared(tables: Sequence[Counts], fewest_groups: int, most_from_one: int) -> Counts:
    keys = np.concatenate([np.zeros(0, np.uint32), *(table.keys for table in tables)])
    counts = np.concatenate([np.zeros(0), *(table.counts for table in tables)])
    distinct, places, groups = np.unique(keys, return_inverse=True, return_counts=True)
    totals = np.bincount(places, np.minimum(counts, most_from_one)).astype(np.uint32)
    return Counts(distinct[groups >= fewest_groups], totals[groups >= fewest_groups])


def _rules(language: Language, old: Tokens, new: Tokens) -> Iterator[tuple[Tokens, Tokens]]:
    """Ways to put one change in general terms."""
    start, end, piece = difference(old, new)
    if start == end == len(old) and piece[:1] == (BREAK,) and _is_plain_statement(piece):
        yield from ((STATEMENT, each) for each in _with_slots(language, piece) if len(each) <= LONGEST_RESULT)
    changes = blocks(old, new) if old.count(BREAK) == new.count(BREAK) == 1 else []
    if not 0 < len(changes) <= 3:
        return
    line = (*old, BREAK)
    for left, right, general in product((0, 1), (0, 1), (False, True)):
        parts = _parts(line, changes, left, right)
        pattern: list[str] = []
        result: list[str] = []
        for number, (tokens, replacement) in enumerate(parts):
            inner = 0 < number < len(parts) - 1
            if replacement is None and inner and tokens and nesting(tokens) == (0, 0):
                tokens = (RUN,)
            for token in tokens:
                part = _hole(language, token) if general else token
                holes = sum(each in HOLES for each in pattern)
                pattern.append(part)
                if replacement is None and token != BREAK:
                    result.append(MATCHED[min(holes, 3)] if part in HOLES else token)
            result += replacement or ()
        fits = len(pattern) <= LONGEST_PATTERN and len(result) <= LONGEST_RESULT
        if pattern and fits and sum(each in HOLES for each in pattern) <= len(MATCHED):
            yield from ((tuple(pattern), each) for each in _with_slots(language, tuple(result), most=1))


def _parts(
    line: Tokens, changes: list[TokenEdit], left: int, right: int
) -> list[tuple[Tokens, Tokens | None]]:
    """The line around its changes, in pieces, each with its replacement or None where it stays."""
    position = max(changes[0][0] - left, 0)
    parts: list[tuple[Tokens, Tokens | None]] = []
    for start, end, new in changes:
        parts += [(line[position:start], None), (line[start:end], new)]
        position = end
    return [*parts, (line[position : position + right], None)]


def _is_plain_statement(tokens: Tokens) -> bool:
    """Not an item of a list, and free of text that one project copied from another."""
    return tokens.count(BREAK) == 1 and tokens[-1] != "," and not any(map(is_string, tokens))


def _hole(language: Language, token: str) -> str:
    return (
        STRING if is_string(token) else NAME if is_word(token) and token not in language.keywords else token
    )


def _with_slots(language: Language, result: Tokens, most: int = len(SLOTS)) -> Iterator[Tokens]:
    """The result as it is, and with the variables that it brings in left open."""
    yield result
    variables = dict.fromkeys(
        token
        for before, token, after in zip((BREAK, *result), result, (*result[1:], BREAK), strict=False)
        if shape(language, token) == "§name" and before != "." and after != "("
    )
    if 0 < len(variables) <= most:
        slots = dict(zip(variables, SLOTS, strict=False))
        yield tuple(slots.get(token, token) for token in result)
