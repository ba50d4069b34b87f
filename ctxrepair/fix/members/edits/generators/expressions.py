"""Edits of operators, constants and the shape of expressions."""

from itertools import combinations

from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.context.site import BugSite, Span
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import CLOSERS, OPENERS, Tokens, is_break, is_string, lex_fragment, nesting

INTERCHANGEABLE = [
    group.split()
    for group in (
        "< <= > >= == !=",
        "=== !== == !=",
        "+ - * / % //",
        "= += -= |=",
        "*= /= //= += -=",
        "& | ^ << >>",
        "&= |= ^=",
        "&& || & |",
        "and or",
        "++ --",
        "break continue return pass",
        "if elif while",
        "return yield raise",
        "return throw",
        "int long float double",
        "min max",
        "any all",
    )
]
_WORDS_THAT_ARE_NAMES = ("min", "max", "any", "all")
_TEST_STARTS = ("if", "elif", "while", "assert", "return")
_COMPARISONS = frozenset(("==", "!=", "<=", ">=", "&&", "||", "and", "or"))
MOST_SPANS = 24


def fill(language: Language, template: str, value: Tokens) -> Tokens:
    before, _, after = template.partition("$")
    return lex_fragment(language, before) + value + lex_fragment(language, after)


def negated(language: Language, condition: Tokens) -> Tokens:
    if condition[0] == language.idioms.negation:
        return condition[1:]
    binds_loosely: Tokens = (language.idioms.conjunction, language.idioms.disjunction)
    if language.idioms.negation == "!":
        binds_loosely += ("==", "!=", "<", ">", "<=", ">=", "instanceof")
    grouped = any(token in binds_loosely for token in condition)
    return (
        (language.idioms.negation, "(", *condition, ")")
        if grouped
        else (language.idioms.negation, *condition)
    )


def change_operators(clues: Corpus, pool: Pool) -> None:
    language, tokens = clues.site.language, pool.original
    constants = (language.idioms.null, language.idioms.true, language.idioms.false)
    for at, token in enumerate(tokens):
        for other in (other for group in INTERCHANGEABLE if token in group for other in group):
            foreign = (
                other.isalpha() and other not in language.keywords and other not in _WORDS_THAT_ARE_NAMES
            )
            if not foreign and other != language.line_comment:
                pool.edit(at, at + 1, (other,), Family.OPERATOR)
        if token in constants:
            for other in constants:
                pool.edit(at, at + 1, (other,), Family.CONSTANT)
        elif token.isascii() and token.isdigit() and len(token) < 20:
            number = int(token)
            for value in (number + 1, number - 1, 0, 1, -1, 2, -number, number * 2, number // 2):
                new = ("-", str(-value)) if value < 0 else (str(value),)
                pool.edit(at, at + 1, new, Family.CONSTANT, 1 + (abs(value - number) == 1))
        elif is_string(token) and language.line_comment == "#":
            for prefix in ("", "b", "f"):
                pool.edit(at, at + 1, (prefix + token.lstrip("brfu"),), Family.CONSTANT, 0.1)


def delete_pieces(clues: Corpus, pool: Pool) -> None:
    tokens, expressions = pool.original, clues.site.expressions
    starts = {start for start, _ in expressions}
    ends = {end for _, end in expressions}
    for start in range(1, len(tokens)):
        depth = 0
        for end in range(start + 1, len(tokens) + 1):
            depth += (tokens[end - 1] in OPENERS) - (tokens[end - 1] in CLOSERS)
            if depth < 0 or is_break(tokens[end - 1]):
                break
            # Two operands, or two operators, must not be left side by side.
            aligned = (start in starts and end in starts) or (start in ends and end in ends)
            if not depth and (aligned or end - start <= 2 or (start - 1 not in ends and end - start <= 3)):
                pool.edit(start, end, (), Family.DELETION, 1 + aligned)
    for bracket in clues.site.brackets:
        items = bracket.items
        for place, (start, end) in enumerate(items):
            start, end = (items[place - 1][1], end) if place else (start, items[1][0] if items[1:] else end)
            if start > 0 and end <= len(tokens):
                pool.edit(start, end, (), Family.DELETION, 3)
    for (start, end), (inner_start, inner_end) in combinations(_outer_first(clues.site), 2):
        if start <= inner_start and inner_end <= end:
            pool.edit(start, end, tokens[inner_start:inner_end], Family.UNWRAPPING)


def mend_brackets(clues: Corpus, pool: Pool) -> None:
    """Move a closing bracket, or where the statement does not parse, add one."""
    site, tokens = clues.site, pool.original
    ends = sorted({end for _, end in site.expressions} | {len(tokens) - 1, len(tokens)})[:MOST_SPANS]
    for bracket in site.brackets[:4]:
        close = bracket.close
        for at in ends if bracket.open >= 0 and close < len(tokens) else ():
            if bracket.open + 1 < at < close and nesting(tokens[at:close]) == (0, 0):
                pool.edit(at, close + 1, (tokens[close], *tokens[at:close]), Family.SWAP, 4)
            elif at > close + 1 and nesting(tokens[close + 1 : at]) == (0, 0):
                pool.edit(close, at, (*tokens[close + 1 : at], tokens[close]), Family.SWAP, 4)
    for at in range(2, len(tokens) + 1) if site.is_broken else ():
        for mark in (*CLOSERS, ",", site.language.idioms.terminator or ":"):
            pool.edit(at, at, (mark,), Family.SYNTAX)
        pool.edit(at - 1, at, (), Family.SYNTAX)


def swap_pieces(clues: Corpus, pool: Pool) -> None:
    tokens = pool.original
    lists = [bracket.items[:8] for bracket in clues.site.brackets]
    pairs = [(first, second, 2) for items in lists for first, second in combinations(items, 2)]
    for first, second in combinations(_outer_first(clues.site), 2):
        beside = second[0] - first[1] == 1
        if beside or first[1] - first[0] == second[1] - second[0] == 1:
            pairs.append((first, second, 1 if beside else 3))
    for (start, end), (later_start, later_end), strength in pairs:
        if 0 < start < end <= later_start and later_end <= len(tokens):
            swapped = tokens[later_start:later_end] + tokens[end:later_start] + tokens[start:end]
            pool.edit(start, later_end, swapped, Family.SWAP, strength)


def wrap_expressions(clues: Corpus, pool: Pool) -> None:
    site, language, tokens = clues.site, clues.site.language, pool.original
    calls = (each.tokens for each in site.donors if each.tokens[-1] == ")" and "(" in each.tokens[1:4])
    callees = list(dict.fromkeys(call[: call.index("(")] for call in calls))[:5]
    wrappers = [fill(language, template, ("$",)) for template in (*language.idioms.wrappers, "($)", "-$")]
    wrappers += [(*callee, "(", "$", ")") for callee in callees]
    values = [(name,) for name in clues.near_values[:4]]
    for start, end in _values(site):
        old = tokens[start:end]
        for rank, wrapper in enumerate(wrappers, 1):
            at = wrapper.index("$")
            pool.edit(start, end, wrapper[:at] + old + wrapper[at + 1 :], Family.WRAPPING, 1 / rank)
        for sign in "+-":
            pool.edit(end, end, (sign, "1"), Family.OFF_BY_ONE)
            for rank, value in enumerate(values, 1):
                pool.edit(end, end, (sign, *value), Family.ARITHMETIC, 1 / rank)
        for star in ("*", "**") if language.line_comment == "#" and tokens[start - 1] in "(," else ():
            pool.edit(start, start, (star,), Family.WRAPPING, 0.01)
        for rank, value in enumerate(values, 1):
            pool.edit(start, start, (*value, "+"), Family.ARITHMETIC, 0.1 / rank)
        if end >= len(tokens) - 1 or tokens[start - 1] == "=":
            target = [tokens[1 : start - 1]] if tokens[start - 1] == "=" and start > 2 else []
            for function in language.idioms.pairings:
                for rank, other in enumerate([*target, ("0",), *values[:2]], 1):
                    new = fill(language, f"{function}($)", (*other, ",", *old))
                    pool.edit(start, end, new, Family.ARITHMETIC, 0.01 / rank)


def change_conditions(clues: Corpus, pool: Pool) -> None:
    site, language, tokens = clues.site, clues.site.language, pool.original
    both, either = language.idioms.conjunction, language.idioms.disjunction
    borrowed = [each.tokens for each in site.donors if each.is_condition and len(each.tokens) < 16][:8]
    for start, end in conditions(site)[:4]:
        old = tokens[start:end]
        pool.edit(start, end, negated(language, old), Family.NEGATION)
        own = [tokens[a:b] for a, b in _values(site) if start <= a and b <= end and b - a <= 7]
        subjects = list(dict.fromkeys([*own[:6], *((name,) for name in clues.near_values[:6])]))
        for rank, subject in enumerate(subjects, 1):
            for templates, joint in ((language.idioms.present, both), (language.idioms.absent, either)):
                for test in (fill(language, template, subject) for template in templates):
                    pool.edit(start, start, (*test, joint), Family.CONDITION, 1 / rank)
                    pool.edit(start, end, test, Family.CONDITION, 1 / rank)
                    for word in (both, either):
                        pool.edit(end, end, (word, *test), Family.CONDITION, 1 / rank)
        for rank, test in enumerate(borrowed, 1):
            for variant in (test, negated(language, test)):
                pool.edit(start, end, variant, Family.CONDITION, 1 + 1 / rank)
                for word in (both, either):
                    pool.edit(start, start, (*variant, word), Family.CONDITION, 1 + 1 / rank)
                    pool.edit(end, end, (word, *variant), Family.CONDITION, 1 + 1 / rank)


def conditions(site: BugSite) -> list[Span]:
    """The expressions whose truth is tested, the widest at each start."""
    tokens, language = site.tokens, site.language
    joints = (language.idioms.conjunction, language.idioms.disjunction)
    found: dict[Span, None] = {}
    for start, end in _outer_first(site):
        before, after = tokens[start - 1], tokens[end] if end < len(tokens) else ":"
        opens = (
            before in _TEST_STARTS
            or before in joints
            or (before == "(" and tokens[start - 2] in _TEST_STARTS)
        )
        closes = after in (*joints, ":", ")", ";", "{", "else", ",") or is_break(after)
        is_header = (
            tokens[start] == "(" and language.idioms.guard[0].startswith("if (") and before in ("if", "while")
        )
        compares = before in ("=", "(") and not _COMPARISONS.isdisjoint(tokens[start:end])
        if ((opens or compares) and closes and not is_header) or after == "?":
            found[start, end] = None
    return list(found)


def _outer_first(site: BugSite) -> list[Span]:
    return sorted(site.expressions, key=lambda span: (span[0], -span[1]))[:MOST_SPANS]


def _values(site: BugSite) -> list[Span]:
    """Expressions that are read: not those that are called, or assigned to."""
    tokens = site.tokens
    return [
        (start, end)
        for start, end in _outer_first(site)
        if tokens[end : end + 1] not in (("(",), ("=",)) and nesting(tokens[start:end]) == (0, 0)
    ]
