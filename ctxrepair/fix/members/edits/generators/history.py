"""Edits that undo a recent change to the faulty line, or repeat one that was made elsewhere."""

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.generators.borrowing import (
    LONGEST_LINE,
    LONGEST_PIECE,
    MOST_DIFFERENCES,
    BorrowingFamilies,
    move_towards,
)
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.lexer import Tokens, nesting
from ctxrepair.syntax.sequences import closest_line, differences, first_line, joined

LINES_COMPARED = 8  # on either side of a change
WHOLE_REVERT = 2  # a strength above that of any former line

FROM_FORMER_LINE = BorrowingFamilies(Family.FORMER, Family.FORMER)


def borrow_from_history(context: BugContext, pool: Pool) -> None:
    tokens = pool.original
    for rank, former in enumerate(context.former_lines, 1):
        if former:
            move_towards(pool, 1, first_line(tokens), former, FROM_FORMER_LINE, 1 / rank)

    names = set(filter(context.site.is_name, tokens))
    for rewrite in context.rewrites:
        if not rewrite.new:
            continue
        if joined(rewrite.new) == tokens:
            pool.offer(joined(rewrite.old), Family.FORMER, WHOLE_REVERT)
        for line in rewrite.old[:LINES_COMPARED]:
            if not names.isdisjoint(line) and len(line) <= LONGEST_LINE:
                became = closest_line(line[1:], rewrite.new[:LINES_COMPARED])
                _repeat(pool, line[1:], became[1:], 1 / (rewrite.age + 1))


def _repeat(pool: Pool, old: Tokens, new: Tokens, strength: float) -> None:
    """Make here the change that turned one line into another, wherever its old tokens occur."""
    edits = differences(old, new)
    if len(edits) > MOST_DIFFERENCES:
        return
    for start, end, piece in dict.fromkeys([*edits, difference(old, new)]):
        if len(piece) > LONGEST_PIECE or nesting(piece) != nesting(old[start:end]):
            continue
        if start < end:
            for at in _find(pool, old[start:end]):
                pool.edit(at, at + end - start, piece, Family.REPEATED, strength)
            continue
        # An insertion is placed by the token before it, and by the one after.
        for at in _find(pool, old[max(start - 1, 0) : start]):
            pool.edit(at + 1, at + 1, piece, Family.REPEATED, strength)
        for at in _find(pool, old[start : start + 1]):
            pool.edit(at, at, piece, Family.REPEATED, strength)


def _find(pool: Pool, wanted: Tokens) -> list[int]:
    """Where some tokens stand in the bug's code, after its first break."""
    tokens = pool.original
    if not wanted or wanted[0] not in tokens:
        return []
    return [at for at in range(1, len(tokens)) if tokens[at : at + len(wanted)] == wanted]
