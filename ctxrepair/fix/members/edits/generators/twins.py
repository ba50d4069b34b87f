"""Edits that a recent commit made to a twin of the bug's lines, with the twin's names changed to theirs."""

from collections.abc import Iterator

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.rewrites import Rewrite
from ctxrepair.fix.members.edits.generators.placement import statement_at
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.syntax.lexer import Tokens, nesting, unindented, without_breaks
from ctxrepair.syntax.sequences import differences, joined, reindented, unqualified

LEAST_LIKENESS = 0.4  # of two passages that count as twins
LONGEST_TWIN = 120  # tokens
STRANGER_VALUES = 2  # that are tried in the place of a variable that only the twin has
UNLIKE_PLACE = 0.1  # the likeness of a place that shares nothing with the bug's


def rewrite_as_twins(context: BugContext, pool: Pool) -> None:
    """Where lines like the bug's were rewritten, rewrite these in the same way."""
    own = pool.original
    for rewrite in context.rewrites:
        old, new = joined(rewrite.old), joined(rewrite.new)
        if not old or not new or max(len(old), len(new)) > LONGEST_TWIN:
            continue
        likeness = _likeness(old, own)
        if likeness >= LEAST_LIKENESS and nesting(new) == nesting(own):
            renamed = with_renames(new, renames(unindented(old), unindented(own)))
            pool.offer(reindented(renamed, old[0], own[0]), Family.TWIN, _strength(rewrite, likeness))


def statements_of_twins(
    context: BugContext, above: Tokens, below: Tokens, values: list[Tokens]
) -> Iterator[tuple[Tokens, float]]:
    """The statements that were lately added elsewhere, for the place between two lines, with strengths."""
    for rewrite in context.rewrites:
        added = () if rewrite.old else statement_at(rewrite.new, 0)
        if not added:
            continue
        neighbours = [(rewrite.below, below), (rewrite.above, above)]
        theirs, ours = max(neighbours, key=lambda pair: _likeness(*pair))
        likeness = _likeness(theirs, ours)
        if likeness >= LEAST_LIKENESS:
            added = with_renames(added, renames(theirs[1:], ours[1:]))
        strength = _strength(rewrite, max(likeness, UNLIKE_PLACE))

        strangers = _strangers(context, added)
        if not strangers:
            yield added, strength
        elif len(strangers) == 1:
            for rank, value in enumerate(values[:STRANGER_VALUES], 1):
                yield with_renames(added, {strangers[0]: value}), strength / rank


def renames(old: Tokens, new: Tokens) -> dict[str, Tokens]:
    """The single tokens of some code that have another in their place in a second version."""
    if max(len(old), len(new)) > LONGEST_TWIN:
        return {}
    found: dict[str, Tokens] = {}
    for start, end, piece in differences(old, new):
        if end - start == 1 and len(piece) == 1:
            found[old[start]] = piece
    return found


def with_renames(tokens: Tokens, new_names: dict[str, Tokens]) -> Tokens:
    return joined(new_names.get(token, (token,)) for token in tokens)


def _likeness(first: Tokens, second: Tokens) -> float:
    """The share of their distinct tokens that both have."""
    first_tokens, second_tokens = set(without_breaks(first)), set(without_breaks(second))
    return len(first_tokens & second_tokens) / max(len(first_tokens | second_tokens), 1)


def _strength(rewrite: Rewrite, likeness: float) -> float:
    return float(likeness / (rewrite.age + 1) ** 0.5)


def _strangers(context: BugContext, statement: Tokens) -> list[str]:
    """Its variables that mean nothing at the bug."""
    strangers = []
    for token in dict.fromkeys(unqualified(statement)):
        if context.site.is_name(token) and token[0].islower() and not context.names.is_in_reach(token):
            strangers.append(token)
    return strangers
