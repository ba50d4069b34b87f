"""Edits that delete, move, indent or guard the bug's lines as they are."""

from itertools import groupby

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.guards import values_to_guard
from ctxrepair.fix.members.edits.generators.idioms import BLOCK, instances
from ctxrepair.fix.members.edits.generators.placement import starts_statement
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.generators.rules import Rulebook
from ctxrepair.fix.members.edits.generators.templates import fill, guarded, indented
from ctxrepair.syntax.lexer import BREAK, Tokens
from ctxrepair.syntax.sequences import is_balanced, joined, lines_of, reindented

MOST_DELETED = 3  # lines in a row, short of all of them
GUARDED_VALUES = 4
NEARBY_CONDITIONS = 6
LEARNED_BLOCKS = 50

# Strengths
DELETED = 1
MOVED = 2
HEADER_REMOVED = 3
REINDENTED = 4
ONE_BRANCH = 5


def rearrange_lines(context: BugContext, pool: Pool) -> None:
    site, tokens = context.site, pool.original
    lines = lines_of(tokens)
    pool.offer((), Family.LAYOUT, DELETED)
    for at in range(len(lines)):
        for count in range(1, MOST_DELETED + 1):
            pool.offer(joined(lines[:at] + lines[at + count :]), Family.LAYOUT, DELETED)
        pool.offer(_moved(lines, 0, at), Family.LAYOUT, MOVED)
        pool.offer(_moved(lines, len(lines) - 1, at), Family.LAYOUT, MOVED)

    if len(lines) > 1:
        pool.offer(_without_header(site, lines), Family.LAYOUT, HEADER_REMOVED)
        for body in _inner_blocks(lines):
            pool.offer(reindented(body, body[0], site.indent), Family.LAYOUT, ONE_BRANCH)
    if site.language.indented:
        for indent in (site.indent.removesuffix(site.indent_step), site.indent + site.indent_step):
            pool.offer(reindented(tokens, site.indent, indent), Family.LAYOUT, REINDENTED)
    if _is_whole_statements(site):
        _put_under_conditions(context, pool)


def put_in_learned_blocks(context: BugContext, pool: Pool, rules: Rulebook) -> None:
    site = context.site
    if not _is_whole_statements(site):
        return
    values = values_to_guard(context, site.tokens)[:GUARDED_VALUES]
    body = reindented(site.tokens, site.indent, BREAK)
    for block in instances(site, rules.idioms(BLOCK), values, LEARNED_BLOCKS, body):
        pool.offer(indented(block.tokens, site.indent), Family.IDIOM, block.likelihood)


def _is_whole_statements(site: BugSite) -> bool:
    return starts_statement(site) and is_balanced(site.tokens) and site.tokens[-1] != ":"


def _moved(lines: list[Tokens], source: int, destination: int) -> Tokens:
    reordered = list(lines)
    reordered.insert(destination, reordered.pop(source))
    return joined(reordered)


def _without_header(site: BugSite, lines: list[Tokens]) -> Tokens:
    """The body of a block, in the place of the whole."""
    body = lines[1:]
    if body[-1][1:] == ("}",):
        body.pop()
    return reindented(joined(body), site.indent + site.indent_step, site.indent)


def _inner_blocks(lines: list[Tokens]) -> list[Tokens]:
    """Each run of lines that are deeper than the first, such as the two branches of an `if`."""
    runs = groupby(lines, key=lambda line: len(line[0]) > len(lines[0][0]))
    return [joined(run) for is_inner, run in runs if is_inner]


def _put_under_conditions(context: BugContext, pool: Pool) -> None:
    site = context.site
    conditions = []
    for value in values_to_guard(context, site.tokens)[:GUARDED_VALUES]:
        for template in site.language.idioms.present:
            conditions.append(fill(site.language, template, value))
    conditions += [donor.tokens for donor in site.donors if donor.is_condition][:NEARBY_CONDITIONS]

    body = reindented(site.tokens, site.indent, BREAK)
    for rank, condition in enumerate(conditions, 1):
        strength = 1 + 1 / rank  # above that of any early exit
        pool.offer(indented(guarded(site, condition, body), site.indent), Family.GUARD, strength)
