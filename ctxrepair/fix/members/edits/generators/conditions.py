"""Edits of conditions: negating one, and adding or substituting a test."""

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.expressions import outermost_first, value_spans
from ctxrepair.fix.members.edits.generators.idioms import CONDITION, instances
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.generators.rules import Rulebook
from ctxrepair.fix.members.edits.generators.templates import connectives, fill, negated
from ctxrepair.syntax.lexer import Tokens, is_break, is_literal
from ctxrepair.syntax.sequences import Span, token_at

MOST_CONDITIONS = 4
MOST_SUBJECTS = 6  # from the condition itself, and as many again from near it
LONGEST_SUBJECT = 7  # tokens
LEARNED_TESTS = 100
MOST_BORROWED_TESTS = 8
LONGEST_BORROWED_TEST = 15  # tokens

_TESTING_KEYWORDS = ("if", "elif", "while", "assert", "return")
_ENDS_CONDITION = ("", ":", ")", ";", "{", "else", ",")
_COMPARISONS = frozenset(("==", "!=", "<=", ">=", "&&", "||", "and", "or"))


def change_conditions(context: BugContext, pool: Pool) -> None:
    site = context.site
    for start, end in condition_spans(site):
        pool.edit(start, end, negated(site.language, site.tokens[start:end]), Family.NEGATION)
        _add_presence_tests(context, pool, start, end)
        _add_nearby_tests(site, pool, start, end)


def add_learned_tests(context: BugContext, pool: Pool, rules: Rulebook) -> None:
    site = context.site
    for rank, (start, end) in enumerate(condition_spans(site), 1):
        subjects = _subjects(context, start, end)[:MOST_SUBJECTS]
        tests = instances(
            site, rules.idioms(CONDITION), subjects, LEARNED_TESTS // rank, site.tokens[start:end]
        )
        for test in tests:
            pool.edit(start, end, test.tokens, Family.IDIOM, test.likelihood)


def condition_spans(site: BugSite) -> list[Span]:
    """The expressions whose truth is tested, each before those within it."""
    return [span for span in outermost_first(site) if _is_condition(site, *span)][:MOST_CONDITIONS]


def _is_condition(site: BugSite, start: int, end: int) -> bool:
    """Whether the truth of an expression is tested."""
    tokens, language = site.tokens, site.language
    before = tokens[start - 1]
    after = token_at(tokens, end)
    if after == "?":
        return True
    if not (after in _ENDS_CONDITION or after in connectives(language) or is_break(after)):
        return False
    if_needs_brackets = language.idioms.guard[0].startswith("if (")
    if if_needs_brackets and tokens[start] == "(" and before in ("if", "while"):
        return False  # the condition is what these brackets hold
    if before in _TESTING_KEYWORDS or before in connectives(language):
        return True
    if before == "(" and tokens[start - 2] in _TESTING_KEYWORDS:
        return True
    return before in ("=", "(") and not _COMPARISONS.isdisjoint(tokens[start:end])


def _add_presence_tests(context: BugContext, pool: Pool, start: int, end: int) -> None:
    """Tests such as `x != null`. One that comes first is joined so that it protects the rest."""
    language = context.site.language
    idioms = language.idioms
    tests = [(template, idioms.conjunction) for template in idioms.present]
    tests += [(template, idioms.disjunction) for template in idioms.absent]
    for rank, subject in enumerate(_subjects(context, start, end), 1):
        for template, protecting_connective in tests:
            test = fill(language, template, subject)
            pool.edit(start, start, (*test, protecting_connective), Family.CONDITION, 1 / rank)
            pool.edit(start, end, test, Family.CONDITION, 1 / rank)
            for connective in connectives(language):
                pool.edit(end, end, (connective, *test), Family.CONDITION, 1 / rank)


def _subjects(context: BugContext, start: int, end: int) -> list[Tokens]:
    """The values worth testing: those in a condition, and then the nearest ones."""
    within = []
    for value_start, value_end in value_spans(context.site):
        if is_literal(context.site.tokens[value_start]):
            continue
        if start <= value_start and value_end <= end and value_end - value_start <= LONGEST_SUBJECT:
            within.append(context.site.tokens[value_start:value_end])
    nearby = [(name,) for name in context.names.near_values[:MOST_SUBJECTS]]
    return list(dict.fromkeys([*within[:MOST_SUBJECTS], *nearby]))


def _add_nearby_tests(site: BugSite, pool: Pool, start: int, end: int) -> None:
    tests = []
    for donor in site.donors:
        if donor.is_condition and len(donor.tokens) <= LONGEST_BORROWED_TEST:
            tests.append(donor.tokens)
    for rank, test in enumerate(tests[:MOST_BORROWED_TESTS], 1):
        strength = 1 + 1 / rank  # above that of any presence test
        for variant in (test, negated(site.language, test)):
            pool.edit(start, end, variant, Family.CONDITION, strength)
            for connective in connectives(site.language):
                pool.edit(start, start, (*variant, connective), Family.CONDITION, strength)
                pool.edit(end, end, (connective, *variant), Family.CONDITION, strength)
