"""Edits that add a statement before or after the bug's lines."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.generators.guards import early_exits, exit_statements
from ctxrepair.fix.members.edits.generators.placement import (
    LONGEST_STATEMENT,
    MOST_TOKENS,
    indents_after,
    starts_statement,
    statement_at,
)
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.generators.rules import Rulebook
from ctxrepair.fix.members.edits.generators.templates import fill, indented, statement
from ctxrepair.syntax.lexer import Tokens, without_breaks
from ctxrepair.syntax.sequences import differences, is_balanced, lines_of


class _Effort(NamedTuple):
    """How much is drawn from each source of statements."""

    similar_lines: int
    nearby_lines: int
    recent_changes: int
    names: int
    rules: int
    guarded_values: int


# Beside lines that are wrong, a missing statement is only one cause of many.
FOR_INSERTION = _Effort(
    similar_lines=16, nearby_lines=24, recent_changes=48, names=8, rules=60, guarded_values=6
)
BESIDE_FAULT = _Effort(similar_lines=4, nearby_lines=6, recent_changes=12, names=2, rules=3, guarded_values=3)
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
        _insert(pool, 0, site.indent, _additions_before(context))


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
    additions += _common_statements(context, rules, effort)

    code_follows = any(token != "}" for token in without_breaks(site.method_below))
    if site.bug.insert and code_follows:
        additions += _guards(context, site.below[:PROTECTED_TOKENS], effort)
    return additions


def _additions_before(context: BugContext) -> list[_Addition]:
    site, corpus = context.site, context.corpus
    additions: list[_Addition] = []
    if lines := lines_of(site.tokens) or corpus.lines_above(1):
        additions += _beside_similar_lines(corpus, lines[0], BESIDE_FAULT, _statement_above)
    additions += _guards(context, site.tokens, BESIDE_FAULT)
    return additions


def _beside_similar_lines(
    corpus: Corpus, line: Tokens, effort: _Effort, statement_beside: Callable[[Corpus, int], Tokens]
) -> Iterator[_Addition]:
    """What stands just after, or just before, lines like this one: as it is, and with this one's names."""
    for position, likeness in corpus.similar(line, effort.similar_lines, effort.similar_lines // 2):
        if neighbour := statement_beside(corpus, position):
            renames = _renames(corpus.lines[position], line)
            renamed = tuple(renames.get(token, token) for token in neighbour)
            yield _Addition(neighbour, Family.SEQUEL, likeness)
            yield _Addition(renamed, Family.SEQUEL, likeness)


def _statement_below(corpus: Corpus, position: int) -> Tokens:
    return statement_at(corpus.lines, position + 1)


def _statement_above(corpus: Corpus, position: int) -> Tokens:
    for distance in range(1, LONGEST_STATEMENT + 1):
        if above := statement_at(corpus.lines, position - distance):
            return above
    return ()


def _renames(old_line: Tokens, new_line: Tokens) -> dict[str, str]:
    """The single tokens of one line that have another in their place in the second."""
    if len(old_line) >= MOST_TOKENS:
        return {}
    old_code = old_line[1:]
    renames = {}
    for start, end, new in differences(old_code, new_line[1:]):
        if end - start == 1 and len(new) == 1:
            renames[old_code[start]] = new[0]
    return renames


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


def _common_statements(context: BugContext, rules: Rulebook, effort: _Effort) -> Iterator[_Addition]:
    """The statements that are most often forgotten, over the names at hand."""
    site, language = context.site, context.site.language
    for leave in exit_statements(site):
        yield _Addition(leave, Family.STATEMENT, EXIT)

    names = context.names.near_values[: effort.names]
    for rank, name in enumerate(names, 1):
        for template in ("return $", *language.idioms.clean_ups):
            use = statement(language, *fill(language, template, (name,)))
            yield _Addition(use, Family.STATEMENT, USE_OF_NAME / rank)
        for other in names:
            if site.bug.insert and other != name:
                yield _Addition(statement(language, name, "=", other), Family.STATEMENT, ASSIGNMENT / rank)

    for learned, weight in rules.statements(names, effort.rules):
        yield _Addition(learned, Family.SLOTTED_RULE, weight)


def _guards(context: BugContext, protected: Tokens, effort: _Effort) -> Iterator[_Addition]:
    for guard, strength in early_exits(context, protected, effort.guarded_values):
        yield _Addition(guard, Family.GUARD, strength)
