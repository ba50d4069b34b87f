"""Edits of the shape of expressions: deleting, swapping and wrapping their parts, and moving brackets."""

from itertools import combinations

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.idioms import VALUE, instances
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.generators.rules import Rulebook
from ctxrepair.fix.members.edits.generators.templates import HOLE
from ctxrepair.syntax.lexer import CLOSERS, Tokens, is_break
from ctxrepair.syntax.sequences import DEPTH_CHANGE, Span, is_balanced, token_at

MOST_SPANS = 24
MOST_MOVED_BRACKETS = 4
MOST_SWAPPED_ITEMS = 8  # of one list
MOST_WRAPPERS = 18
MOST_WRAPPING_CALLEES = 5
MOST_OPERANDS = 3  # nearby values to add or subtract

# Strengths of a deletion
FEW_TOKENS = 1
WHOLE_OPERAND = 2
WHOLE_ITEM = 3
# of a swap
ACROSS_OPERATOR = 1
TWO_ITEMS = 2
TWO_TOKENS = 3
MOVED_BRACKET = 4


def outermost_first(site: BugSite) -> list[Span]:
    """The bug's expressions from left to right, each before those within it."""
    return sorted(site.expressions, key=lambda span: (span[0], -span[1]))[:MOST_SPANS]


def value_spans(site: BugSite) -> list[Span]:
    """The expressions that are read: not those that are called, or assigned to."""
    spans = []
    for start, end in outermost_first(site):
        if token_at(site.tokens, end) not in ("(", "=") and is_balanced(site.tokens[start:end]):
            spans.append((start, end))
    return spans


def delete_pieces(context: BugContext, pool: Pool) -> None:
    site = context.site
    _delete_runs(site, pool)
    for bracket in site.brackets:
        for place in range(len(bracket.items)):
            start, end = _with_its_comma(bracket.items, place)
            if start > 0 and end <= len(site.tokens):
                pool.edit(start, end, (), Family.DELETION, WHOLE_ITEM)
    for (start, end), (inner_start, inner_end) in combinations(outermost_first(site), 2):
        if start <= inner_start and inner_end <= end:
            pool.edit(start, end, site.tokens[inner_start:inner_end], Family.UNWRAPPING)


def _delete_runs(site: BugSite, pool: Pool) -> None:
    """Delete balanced runs of tokens within a line."""
    tokens = site.tokens
    starts = {start for start, _ in site.expressions}
    ends = {end for _, end in site.expressions}
    for start in range(1, len(tokens)):
        longest_loose_run = 2 if start - 1 in ends else 3
        depth = 0
        for end, last in enumerate(tokens[start:], start + 1):
            depth += DEPTH_CHANGE.get(last, 0)
            if depth < 0 or is_break(last):
                break
            if depth > 0:
                continue
            # An operand goes with its operator, so that no two of either are left side by side.
            if (start in starts and end in starts) or (start in ends and end in ends):
                pool.edit(start, end, (), Family.DELETION, WHOLE_OPERAND)
            elif end - start <= longest_loose_run:
                pool.edit(start, end, (), Family.DELETION, FEW_TOKENS)


def _with_its_comma(items: list[Span], place: int) -> Span:
    start, end = items[place]
    if place > 0:
        _, previous_end = items[place - 1]
        return previous_end, end
    if len(items) > 1:
        next_start, _ = items[1]
        return start, next_start
    return start, end


def mend_brackets(context: BugContext, pool: Pool) -> None:
    """Move a closing bracket. Where the statement does not parse, also add or delete a mark anywhere."""
    site, tokens = context.site, pool.original
    ends = {end for _, end in site.expressions} | {len(tokens) - 1, len(tokens)}
    destinations = sorted(ends)[:MOST_SPANS]
    for bracket in site.brackets[:MOST_MOVED_BRACKETS]:
        close = bracket.close
        if bracket.open < 0 or close >= len(tokens):
            continue
        for at in destinations:
            if bracket.open + 1 < at < close and is_balanced(tokens[at:close]):
                pool.edit(at, close + 1, (tokens[close], *tokens[at:close]), Family.SWAP, MOVED_BRACKET)
            elif at > close + 1 and is_balanced(tokens[close + 1 : at]):
                pool.edit(close, at, (*tokens[close + 1 : at], tokens[close]), Family.SWAP, MOVED_BRACKET)

    if site.is_broken:
        marks = (*CLOSERS, ",", site.language.idioms.terminator or ":")
        for at in range(2, len(tokens) + 1):
            for mark in marks:
                pool.edit(at, at, (mark,), Family.SYNTAX)
            pool.edit(at - 1, at, (), Family.SYNTAX)


def swap_pieces(context: BugContext, pool: Pool) -> None:
    for bracket in context.site.brackets:
        for first, second in combinations(bracket.items[:MOST_SWAPPED_ITEMS], 2):
            _swap(pool, first, second, TWO_ITEMS)
    for first, second in combinations(outermost_first(context.site), 2):
        first_start, first_end = first
        second_start, second_end = second
        if second_start == first_end + 1:
            _swap(pool, first, second, ACROSS_OPERATOR)
        elif first_end - first_start == 1 and second_end - second_start == 1:
            _swap(pool, first, second, TWO_TOKENS)


def _swap(pool: Pool, first: Span, second: Span, strength: float) -> None:
    tokens = pool.original
    first_start, first_end = first
    second_start, second_end = second
    if 0 < first_start < first_end <= second_start and second_end <= len(tokens):
        between = tokens[first_end:second_start]
        swapped = tokens[second_start:second_end] + between + tokens[first_start:first_end]
        pool.edit(first_start, second_end, swapped, Family.SWAP, strength)


def add_operands(context: BugContext, pool: Pool) -> None:
    """`x` becomes `x + 1` or `x - y`."""
    operands = context.names.near_values[:MOST_OPERANDS]
    for _, end in value_spans(context.site):
        for sign in ("+", "-"):
            pool.edit(end, end, (sign, "1"), Family.OFF_BY_ONE)
            for rank, operand in enumerate(operands, 1):
                pool.edit(end, end, (sign, operand), Family.ARITHMETIC, 1 / rank)


def wrap_values(context: BugContext, pool: Pool, rules: Rulebook) -> None:
    """`x` becomes `f(x)`, `x.g()` or `*x`, as other projects' values did, or as nearby values are."""
    site, tokens = context.site, pool.original
    learned = list(instances(site, rules.idioms(VALUE), [], MOST_WRAPPERS, present=(HOLE,)))
    wrappers = [*(instance.tokens for instance in learned), ("(", HOLE, ")"), *_nearby_calls(site)]
    for start, end in value_spans(site):
        for rank, wrapper in enumerate(wrappers, 1):
            hole = wrapper.index(HOLE)
            wrapped = wrapper[:hole] + tokens[start:end] + wrapper[hole + 1 :]
            pool.edit(start, end, wrapped, Family.WRAPPING, 1 / rank)


def _nearby_calls(site: BugSite) -> list[Tokens]:
    """Calls of what nearby lines call, each around a `HOLE`."""
    calls = []
    for donor in site.donors:
        if donor.tokens[-1] == ")" and "(" in donor.tokens[1:4]:  # as in `f(...)` and `a.f(...)`
            callee = donor.tokens[: donor.tokens.index("(")]
            calls.append((*callee, "(", HOLE, ")"))
    return list(dict.fromkeys(calls))[:MOST_WRAPPING_CALLEES]
