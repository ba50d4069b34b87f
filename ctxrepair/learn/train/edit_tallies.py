"""Counting what one group's changes hold: edits, tokens, n-grams of code, rules and idioms."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from ctxrepair.fix.members.edits.model import VARIANTS
from ctxrepair.fix.members.edits.ranking.counts import Counts, fingerprints, ngrams, shape_fingerprints
from ctxrepair.fix.members.edits.ranking.edit_keys import ANYWHERE_KEYS, EDIT_KEYS, edit_keys
from ctxrepair.fix.members.edits.ranking.token_keys import token_keys
from ctxrepair.learn.mining.fixes import MinedFix
from ctxrepair.learn.train.edit_examples import FixGroup
from ctxrepair.learn.train.edit_idioms import idioms_in
from ctxrepair.learn.train.edit_rules import Generalisation, generalise
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import Tokens, lex, unindented
from ctxrepair.syntax.sequences import lines_of

MOST_HUNKS_OF_A_FIX = 3  # a commit with more may call itself a fix, but most of its hunks are not


@dataclass(frozen=True)
class GroupTally:
    """One group's changes in one language."""

    fold: int
    language: str
    edits: Counts
    fix_edits: Counts  # those of commits that call themselves fixes
    code: Counts
    shapes: Counts
    rules: Counter[Generalisation]

    def to_record(self) -> tuple[Any, ...]:
        tables = []
        for counts in (self.edits, self.fix_edits, self.code, self.shapes):
            tables.append(np.array([counts.keys, counts.counts], np.uint32).tobytes())
        return self.fold, self.language, tables, [(*rule, count) for rule, count in self.rules.items()]

    @classmethod
    def from_record(cls, record: tuple[Any, ...]) -> "GroupTally":
        fold, language, tables, counted_rules = record
        edits, fix_edits, code, shapes = (
            Counts(*np.frombuffer(table, np.uint32).reshape(2, -1)) for table in tables
        )
        rules = Counter({Generalisation(pattern, result): count for pattern, result, count in counted_rules})
        return cls(fold, language, edits, fix_edits, code, shapes, rules)


def tally(group: FixGroup) -> list[GroupTally]:
    """One for each of the group's languages."""
    by_language: dict[str, list[MinedFix]] = {}
    for fix in group.fixes:
        by_language.setdefault(VARIANTS.get(fix.language, fix.language), []).append(fix)
    return [_tally(group.fold, language_named(name), fixes) for name, fixes in by_language.items()]


def _tally(fold: int, language: Language, fixes: list[MinedFix]) -> GroupTally:
    edits = []
    is_of_fix = []
    of_tokens = []
    fixed_code: list[str] = []
    rules: Counter[Generalisation] = Counter()
    for fix in fixes:
        old_lines, new_lines = lex(language, fix.old), lex(language, fix.new)
        fixed_code += unindented(new_lines)
        rules.update(idioms_in(language, old_lines, new_lines))
        for old, new in _changed_parts(unindented(old_lines), unindented(new_lines)):
            edits.append((old, [difference(old, new)]))  # an insertion is an edit at the end of no line
            is_of_fix.append(fix.called_a_fix and fix.hunks <= MOST_HUNKS_OF_A_FIX)
            if len(lines_of(old)) == len(lines_of(new)) == 1:
                of_tokens.append(token_keys(old, new))
                rules.update(generalise(language, old, new))

    keys = edit_keys(language, edits)
    keys_of_fixes = keys[list(map(EDIT_KEYS.index, ANYWHERE_KEYS))][:, np.array(is_of_fix, bool)]
    return GroupTally(
        fold=fold,
        language=language.name,
        edits=Counts.of(np.concatenate([keys.ravel(), *of_tokens])),
        fix_edits=Counts.of(keys_of_fixes),
        code=Counts.of(ngrams(fingerprints(fixed_code))),
        shapes=Counts.of(ngrams(shape_fingerprints(language, fixed_code))),
        rules=rules,
    )


def _changed_parts(old: Tokens, new: Tokens) -> list[tuple[Tokens, Tokens]]:
    """A hunk that keeps its number of lines is taken a line at a time."""
    old_lines, new_lines = lines_of(old), lines_of(new)
    if len(old_lines) != len(new_lines):
        return [(old, new)]
    return [(before, after) for before, after in zip(old_lines, new_lines, strict=True) if before != after]
