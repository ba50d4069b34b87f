"""The ranker's and the screen's opinion of what other members propose."""

from collections.abc import Sequence

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.filters.screen import Screen
from ctxrepair.fix.members.edits.generators.candidates import gather_candidates
from ctxrepair.fix.members.edits.generators.pool import Family
from ctxrepair.fix.members.edits.model import EditsModel
from ctxrepair.fix.members.edits.ranking.chances import rank_candidates
from ctxrepair.fix.members.member import Lines, Review
from ctxrepair.syntax.lexer import Tokens, lex

MOST_TOKENS = 400  # of a replacement; a longer one is nothing like the edits that the ranker knows
# The ranker asks where a candidate came from. Another's is most like a loosely fitting line from elsewhere.
FOREIGN_FAMILY = Family.PROJECT_LINE
FOREIGN_STRENGTH = 0.1


def review(context: BugContext, model: EditsModel, replacements: Sequence[Lines]) -> list[Review]:
    """Each joins the pool, unless it is there already, and is ranked among `edits`' own candidates."""
    site = context.site
    candidates = [lex(site.language, lines) for lines in replacements]
    pool = gather_candidates(context, model.statistics_for(site.bug.language).rules)
    for candidate in candidates:
        if candidate not in pool.numbers and len(candidate) <= MOST_TOKENS:
            pool.offer(candidate, FOREIGN_FAMILY, FOREIGN_STRENGTH)
    in_pool = [candidate for candidate in candidates if candidate in pool.numbers]
    chances = dict(rank_candidates(context, pool, model, also=in_pool))
    screen = Screen(context)

    def review_of(candidate: Tokens) -> Review:
        is_sound = len(candidate) > MOST_TOKENS or screen.passes(candidate)
        return Review(chances.get(candidate, 0.0), is_sound)

    return [review_of(candidate) for candidate in candidates]
