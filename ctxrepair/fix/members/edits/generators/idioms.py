"""Idioms that other projects' fixes share, such as `if §x is None: return`, filled in with values at hand.

Each is a `Rule` whose whole pattern is the kind of place that it suits. In its result `§0` is the code that
is there already, `§x` and `§y` are values, and each tab of a break is one level of indentation.
"""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import permutations
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.rules import MATCHED, SLOTS, Rule
from ctxrepair.fix.members.edits.generators.templates import indented
from ctxrepair.syntax.lexer import BREAK, Tokens, is_break

STATEMENT = "§statement"  # a new one, with its block
BLOCK = "§block"  # around statements
CONDITION = "§condition"  # one more test
VALUE = "§value"  # a conversion, a member or an operator
PLACES = (STATEMENT, BLOCK, CONDITION, VALUE)

PRESENT_CODE = MATCHED[0]
LEVEL = "\t"


class Instance(NamedTuple):
    tokens: Tokens
    weight: float  # of its idiom
    likelihood: float  # the same, and less for values that are farther away


class _Choice(NamedTuple):
    likelihood: float
    rule: Rule
    meanings: dict[str, Tokens]


def instances(
    site: BugSite, idioms: Sequence[Rule], values: list[Tokens], most: int, present: Tokens = ()
) -> Iterator[Instance]:
    """The likeliest ways to fill in some idioms. `values` come likeliest first, and no line is indented."""
    choices = []
    for rule in idioms[:most]:
        slots = [slot for slot in SLOTS if slot in rule.result]
        for chosen in permutations(range(len(values)), len(slots)):
            likelihood = float(rule.times_seen)
            meanings = {}
            for slot, rank in zip(slots, chosen, strict=True):
                likelihood /= rank + 2
                meanings[slot] = values[rank]
            choices.append(_Choice(likelihood, rule, meanings))
    for likelihood, rule, meanings in nlargest(most, choices, key=lambda choice: choice.likelihood):
        yield Instance(_filled(site, rule.result, meanings, present), rule.weight, likelihood)


def _filled(site: BugSite, result: Tokens, meanings: dict[str, Tokens], present: Tokens) -> Tokens:
    tokens: list[str] = []
    for part in result:
        if is_break(part):
            tokens.append(BREAK + site.indent_step * part.count(LEVEL))
        elif part != PRESENT_CODE:
            tokens += meanings.get(part, (part,))
        elif present and is_break(present[0]):  # whole lines, which take the place of the break before them
            tokens += indented(present, tokens.pop())
        else:
            tokens += present
    return tuple(tokens)
