"""Every edit worth considering for a bug."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from ctxrepair.fix.edits import borrowing, names, shapes, statements
from ctxrepair.fix.edits.clues import Clues
from ctxrepair.fix.edits.lexer import Tokens, difference
from ctxrepair.fix.edits.pool import Pool
from ctxrepair.fix.edits.rules import Rulebook

WITHIN_LINES = (
    shapes.change_operators,
    shapes.delete_pieces,
    shapes.mend_brackets,
    shapes.swap_pieces,
    shapes.wrap_expressions,
    shapes.change_conditions,
    names.swap_names,
    names.swap_expressions,
    names.qualify_names,
    names.add_arguments,
    borrowing.borrow_from_lines,
    borrowing.fill_gaps,
    borrowing.borrow_from_history,
    statements.rearrange_lines,
)


def gather_candidates(clues: Clues, rules: Rulebook) -> Pool:
    pool = Pool(clues.site.tokens)
    if clues.site.tokens and not clues.site.bug.insert:
        for propose in WITHIN_LINES:
            propose(clues, pool)
        rules.rewrite(clues, pool)
    statements.add_statements(clues, pool, rules)
    return pool


def pairs(original: Tokens, best: Iterable[tuple[Tokens, float]]) -> Iterator[tuple[Tokens, float]]:
    """Two edits at once, where they touch different places, with the product of their chances."""
    edits = sorted((difference(original, candidate), chance) for candidate, chance in best)
    for (first, first_chance), (second, second_chance) in combinations(edits, 2):
        if first[1] < second[0]:
            yield borrowing.with_blocks(original, (first, second)), first_chance * second_chance
