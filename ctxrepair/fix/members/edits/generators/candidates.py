"""Every edit worth considering for a bug."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.generators import borrowing, expressions, names, statements
from ctxrepair.fix.members.edits.generators.pool import Pool
from ctxrepair.fix.members.edits.generators.rules import Rulebook
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.lexer import Tokens

WITHIN_LINES = (
    expressions.change_operators,
    expressions.delete_pieces,
    expressions.mend_brackets,
    expressions.swap_pieces,
    expressions.wrap_expressions,
    expressions.change_conditions,
    names.swap_names,
    names.swap_expressions,
    names.qualify_names,
    names.add_arguments,
    borrowing.borrow_from_lines,
    borrowing.fill_gaps,
    borrowing.borrow_from_history,
    statements.rearrange_lines,
)


def gather_candidates(clues: Corpus, rules: Rulebook) -> Pool:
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
