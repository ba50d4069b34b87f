"""Edits that add a statement before or after the bug's lines."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.generators.guards import early_exits, exit_statements, values_to_guard
from ctxrepair.fix.members.edits.generators.idioms import STATEMENT, instances
from ctxrepair.fix.members.edits.generators.placement import (
    LONGEST_STATEMENT,
    indents_after,
    starts_statement,
    statement_at,
)
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.generators.rules import Rulebook
from ctxrepair.fix.members.edits.generators.templates import indented, statement
from ctxrepair.fix.members.edits.generators.twins import renames, statements_of_twins, with_renames
from ctxrepair.syntax.lexer import Tokens, without_breaks
from ctxrepair.syntax.sequences import is_balanced, joined, lines_of


class _Effort(NamedTuple):
    """How much is drawn from each source of statements."""

    similar_lines: int
    nearby_lines: int
    recent_changes: int
    names: int
    idioms: int
    guarded_values: int


# Beside lines that are wrong, a missing statement is only one cause of many.
FOR_INSERTION = _Effort(
    similar_lines=16, nearby_lines=24, recent_changes=48, names=8, idioms=400, guarded_values=6
)
BESIDE_FAULT = _Effort(
    similar_lines=4, nearby_lines=6, recent_changes=12, names=3, idioms=20, guarded_values=3
)
PROTECTED_TOKENS = 30  # below an insertion, whose values a guard may test
REMOVED_LINES = 3  # of one recent change, at which a statement may start

# Strengths
EXIT = 0.5
USE_OF_NAME = 0.1
ASSIGNMENT = 0.01


class _Addition(NamedTuple):
    statement: Tokens  # its first line is not indented
    family: Family
    strength: float


def add_statements(context: BugContext, pool: Pool, rules: Rulebook) -> None:
    site = context.site
    if site.bug.insert or is_balanced(site.tokens):
        additions = _additions_after(context, rules)
        for indent in indents_after(site):
            _insert(pool, len(site.tokens), indent, additions)
    if not site.bug.insert and starts_statement(site):
        _insert(pool, 0, site.indent, _additions_before(context, rules))


def _insert(pool: Pool, at: int, indent: str, additions: list[_Addition]) -> None:
    for addition in additions:
        pool.edit(at, at, indented(addition.statement, indent), addition.family, addition.strength)


def _additions_after(context: BugContext, rules: Rulebook) -> list[_Addition]:
    site, corpus = context.site, context.corpus
    effort = FOR_INSERTION if site.bug.insert else BESIDE_FAULT
    additions: list[_Addition] = []
    if previous_lines := lines_of(site.tokens) or corpus.lines_above(1):
        additions += _beside_similar_lines(corpus, previous_lines[-1], effort, _statement_below)
    if site.bug.insert and (next_lines := corpus.lines_below(1)):
        additions += _beside_similar_lines(corpus, next_lines[0], effort, _statement_above)
    additions += _nearby_statements(corpus, effort)
    additions += _removed_statements(context, effort)
    additions += _usual_statements(context, effort)

    above = joined(previous_lines[-1:])
    protected = site.below[:PROTECTED_TOKENS]
    values = values_to_guard(context, protected if site.bug.insert else site.tokens)
    additions += _learned_statements(context, rules, values, effort)
    if site.bug.insert:
        additions += _of_twins(context, above, joined(corpus.lines_below(1)), values)

    code_follows = any(token != "}" for token in without_breaks(site.method_below))
    if site.bug.insert and code_follows:
        additions += _guards(context, protected, effort)
    return additions


def _additions_before(context: BugContext, rules: Rulebook) -> list[_Addition]:
    site, corpus = context.site, context.corpus
    additions: list[_Addition] = []
    if lines := lines_of(site.tokens) or corpus.lines_above(1):
        additions += _beside_similar_lines(corpus, lines[0], BESIDE_FAULT, _statement_above)
    additions += _guards(context, site.tokens, BESIDE_FAULT)
    values = values_to_guard(context, site.tokens)
    additions += _learned_statements(context, rules, values, BESIDE_FAULT)
    additions += _of_twins(context, joined(corpus.lines_above(1)), joined(lines[:1]), values)
    return additions


def _beside_similar_lines(
    corpus: Corpus, line: Tokens, effort: _Effort, statement_beside: Callable[[Corpus, int], Tokens]
) -> Iterator[_Addition]:
    """What stands just after, or just before, lines like this one: as it is, and with this one's names."""
    for position, likeness in corpus.similar(line, effort.similar_lines, effort.similar_lines // 2):
        if neighbour := statement_beside(corpus, position):
            renamed = with_renames(neighbour, renames(corpus.lines[position][1:], line[1:]))
            yield _Addition(neighbour, Family.SEQUEL, likeness)
            yield _Addition(renamed, Family.SEQUEL, likeness)


def _statement_below(corpus: Corpus, position: int) -> Tokens:
    return statement_at(corpus.lines, position + 1)


def _statement_above(corpus: Corpus, position: int) -> Tokens:
    for distance in range(1, LONGEST_STATEMENT + 1):
        if above := statement_at(corpus.lines, position - distance):
            return above
    return ()


def _nearby_statements(corpus: Corpus, effort: _Effort) -> Iterator[_Addition]:
    start = max(corpus.gap - effort.nearby_lines, 0)
    stop = min(corpus.gap + effort.nearby_lines, corpus.file_end)
    for position in range(start, stop):
        if nearby := statement_at(corpus.lines, position):
            strength = 1 + 1 / corpus.distance(position)  # above that of any common statement
            yield _Addition(nearby, Family.STATEMENT, strength)


def _removed_statements(context: BugContext, effort: _Effort) -> Iterator[_Addition]:
    """Those that were lately removed from the bug's file."""
    for rewrite in context.rewrites[: effort.recent_changes]:
        if rewrite.same_file and len(rewrite.old) > len(rewrite.new):
            for position in range(REMOVED_LINES):
                if removed := statement_at(rewrite.old, position):
                    yield _Addition(removed, Family.FORMER, 1 / (rewrite.age + 1))


def _usual_statements(context: BugContext, effort: _Effort) -> Iterator[_Addition]:
    """Exits, and the plainest uses of the names at hand."""
    site, language = context.site, context.site.language
    for leave in exit_statements(site):
        yield _Addition(leave, Family.STATEMENT, EXIT)
    for rank, name in enumerate(context.names.near_values[: effort.names], 1):
        yield _Addition(statement(language, "return", name), Family.STATEMENT, USE_OF_NAME / rank)
    if site.bug.insert and site.method and language.idioms.this:
        for parameter in site.method.parameters:
            stored = (language.idioms.this, ".", parameter.name, "=", parameter.name)
            yield _Addition(statement(language, *stored), Family.STATEMENT, ASSIGNMENT)


def _learned_statements(
    context: BugContext, rules: Rulebook, values: list[Tokens], effort: _Effort
) -> Iterator[_Addition]:
    for idiom in instances(context.site, rules.idioms(STATEMENT), values[: effort.names], effort.idioms):
        yield _Addition(idiom.tokens, Family.SLOTTED_RULE, idiom.weight)
        yield _Addition(idiom.tokens, Family.IDIOM, idiom.likelihood)


def _of_twins(context: BugContext, above: Tokens, below: Tokens, values: list[Tokens]) -> Iterator[_Addition]:
    for added, strength in statements_of_twins(context, above, below, values):
        yield _Addition(added, Family.TWIN, strength)


def _guards(context: BugContext, protected: Tokens, effort: _Effort) -> Iterator[_Addition]:
    for guard, strength in early_exits(context, protected, effort.guarded_values):
        yield _Addition(guard, Family.GUARD, strength)
