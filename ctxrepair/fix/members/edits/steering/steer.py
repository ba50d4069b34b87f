"""From the ranker's chances to those that the error and the hint make of them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.member import Lines
from ctxrepair.syntax.lexer import Tokens

MENTION_FACTOR = 5


class Steered(NamedTuple):
    tokens: Tokens
    chance: float
    lines: Lines | None = None  # for a candidate that was written as text, and needs no rendering


def steer(
    context: BugContext, ranked: Iterable[tuple[Tokens, float]], is_sound: Callable[[Tokens], bool]
) -> Iterator[Steered]:
    """The sound candidates, best first. With no error and no hint, they keep their order and chances."""
    site = context.site
    if mentioned := set(re.findall(r"\w+", site.bug.hint)).difference(site.tokens):
        chances = dict(ranked)
        raised = {tokens: chance for tokens, chance in chances.items() if mentioned.intersection(tokens)}
        total = 1 + (MENTION_FACTOR - 1) * sum(raised.values())
        for tokens in chances:
            chances[tokens] *= (MENTION_FACTOR if tokens in raised else 1) / total
        ranked = sorted(chances.items(), key=lambda item: -item[1])
    for tokens, chance in ranked:
        if is_sound(tokens):
            yield Steered(tokens, chance)
