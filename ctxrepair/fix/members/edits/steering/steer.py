"""From the ranker's chances to those that the error and the hint make of them.

Each candidate's odds are multiplied by how well it fits, a symptom's own cures get odds on top, and all are
made chances again. The numbers are choices: the ranker learned from commits, which come with no error.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ctxrepair.fix.imports.standard import is_standard
from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.steering.code import Code
from ctxrepair.fix.members.edits.steering.cures import cures_for
from ctxrepair.fix.members.edits.steering.favours import Difference, fits
from ctxrepair.fix.members.edits.steering.misspellings import misspellings
from ctxrepair.fix.members.edits.steering.names import uses_of_name
from ctxrepair.fix.members.member import Lines
from ctxrepair.fix.symptoms.reading import UNKNOWN_KINDS, read_symptoms
from ctxrepair.fix.symptoms.symptom import Kind, Symptom
from ctxrepair.syntax.lexer import BREAK, Tokens, lex_fragment

MENTION_FACTOR = 4  # for a candidate that brings in a word of the hint
FITTING_FACTOR = 4  # for one that fits a symptom
UNMENDED_FACTOR = 0.02  # for one that keeps a name which is known not to exist
CURE_ODDS = 0.8  # of a cure of strength 1
# How much a symptom counts, beside 1.
HINTED = 2
UNREPORTED = 0.7  # a name that seems unbound, with no error to confirm it
GUESSED = 0.25
ON_ANOTHER_LINE = 0.1

# These are often cured above the line that fails, or in the method that gave it its value.
_TRAVELLING = (Kind.BAD_INDEX, Kind.MISSING_AWAIT, Kind.IMMUTABLE, Kind.ENDLESS, Kind.CHANGED_IN_LOOP)
# Their cures use names that the screen has not heard of, on the word of the user or the compiler.
_DICTATED = (Kind.WANTED_CODE, Kind.UNKNOWN_KEYWORD)


class Steered(NamedTuple):
    tokens: Tokens
    chance: float
    lines: Lines | None = None  # for a candidate that was written as text, and needs no rendering


def steer(
    context: BugContext, ranked: Iterable[tuple[Tokens, float]], is_sound: Callable[[Tokens], bool]
) -> Iterator[Steered]:
    """The sound candidates, best first. With no symptom and no hint, they keep their order and chances."""
    bug = context.site.bug
    symptoms = _weighed_symptoms(context)
    if not symptoms and not bug.hint:
        yield from (Steered(tokens, chance) for tokens, chance in ranked if is_sound(tokens))
        return

    chances = dict(ranked)
    odds = _reweighed(context, chances, symptoms)
    written = _add_cures(context, odds, symptoms, is_sound)
    total = max(1 - sum(chances.values()), 0) + sum(odds.values())
    for tokens in sorted(odds, key=lambda each: -odds[each]):
        if tokens in written or is_sound(tokens):
            yield Steered(tokens, odds[tokens] / total, written.get(tokens))


def _weighed_symptoms(context: BugContext) -> dict[Symptom, float]:
    bug = context.site.bug
    weights = {}
    for symptom in read_symptoms(bug.error):
        is_far = bug.fails_elsewhere and symptom.kind not in _TRAVELLING
        weights[symptom] = (GUESSED if symptom.guessed else 1) * (ON_ANOTHER_LINE if is_far else 1)
    for symptom in read_symptoms("", bug.hint):
        weights[symptom] = HINTED * (GUESSED if symptom.guessed else 1)
    named = {symptom.name for symptom in weights if symptom.kind in UNKNOWN_KINDS}
    for symptom in misspellings(context):
        if symptom.name not in named:
            weights[symptom] = GUESSED if symptom.guessed else UNREPORTED
    return weights


def _reweighed(
    context: BugContext, chances: dict[Tokens, float], symptoms: dict[Symptom, float]
) -> dict[Tokens, float]:
    site = context.site
    original = Counter(site.tokens)
    mentioned = set(re.findall(r"\w+", site.bug.hint)).difference(site.tokens, site.language.keywords, ["a"])
    unknown = [each for each in symptoms if each.kind in UNKNOWN_KINDS and symptoms[each] >= 1]
    unknown_names = {each.name for each in unknown if uses_of_name(Code(site), each)}
    odds = {}
    for tokens, chance in chances.items():
        difference = Difference.between(original, tokens)
        weights = [weight for symptom, weight in symptoms.items() if fits(symptom, difference, site.language)]
        factor = 1 + (FITTING_FACTOR - 1) * max(weights, default=0)
        if not mentioned.isdisjoint(difference.added):
            factor *= MENTION_FACTOR
        if unknown_names and unknown_names.isdisjoint(difference.removed):
            factor *= UNMENDED_FACTOR
        odds[tokens] = chance * factor
    return odds


def _add_cures(
    context: BugContext,
    odds: dict[Tokens, float],
    symptoms: dict[Symptom, float],
    is_sound: Callable[[Tokens], bool],
) -> dict[Tokens, Lines]:
    """Gives their text."""
    site = context.site
    written = {}
    for symptom, weight in symptoms.items():
        for cure in cures_for(context, symptom):
            tokens = lex_fragment(site.language, cure.text)
            gets_import = any(is_standard(site.language, name) for name in set(tokens) - set(site.tokens))
            is_told = symptom.kind in _DICTATED or (
                symptom.kind in UNKNOWN_KINDS and symptom.expected in tokens
            )
            if tokens != site.tokens and (is_told or gets_import or is_sound(tokens)):
                odds[tokens] = odds.get(tokens, 0) + CURE_ODDS * weight * cure.strength
                written[tokens] = tuple(cure.text.split(BREAK)[1:])
    return written
