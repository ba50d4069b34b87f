"""Coherence: whether a candidate agrees with the scopes, signatures and lines around it.

Each feature is the candidate's measure less the original's, so it says what the edit mends or breaks.
`had_*` is the original's own measure.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ctxrepair.fix.members.edits.context.brackets import brackets_in
from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.calls import Signature, checkable_signatures
from ctxrepair.fix.members.edits.context.likeness import word_likeness
from ctxrepair.fix.members.edits.context.type_fit import Fit
from ctxrepair.fix.members.edits.ranking.features.batch import FeatureColumns
from ctxrepair.syntax.lexer import Tokens
from ctxrepair.syntax.sequences import lines_of, token_at, unqualified

NEIGHBOURS = 6  # lines on either side, which a line may mirror
# The ranker is also told how many of these the original has.
FAULTS = ("unbound_names", "unfit_calls", "orphans", "wrong_types", "strange_members")

_NEEDS_TWO_SIDES = ("=", "==", "!=", "<", ">", "<=", ">=", "-")
_ENDS_STATEMENT = (";", ":", "{")


@dataclass
class _Coherence:
    """The measures of one version of the bug's lines. Its fields are the names of features."""

    unbound_names: int = 0  # names that nothing in reach defines
    unfit_calls: int = 0  # calls that fit no known signature of that name
    orphans: int = 0  # locals that occur only once in the method
    fitting_calls: int = 0
    usual_calls: int = 0  # calls with as many arguments as another of that name
    unusual_calls: int = 0
    named_alike: float = 0  # how like its parameter's name each argument is
    typed_alike: int = 0  # arguments of their parameter's type, less those of another
    repeated_items: int = 0  # as in `f(a, a)`
    unknown_members: int = 0  # of a receiver whose type is known
    known_members: int = 0
    same_sides: int = 0  # as in `a == a`
    assignment_likeness: float = 0  # how like its target's name an assigned value is
    mirrors: int = 0  # nearby lines of the same pattern
    # Values by how they fit the type that their place asks for.
    right_types: int = 0
    doubtful_types: int = 0
    wrong_types: int = 0
    strange_members: int = 0  # of `this`, which no other code names


def coherence_features(context: BugContext, candidates: Sequence[Tokens]) -> FeatureColumns:
    meter = _CoherenceMeter(context)
    original = vars(meter.measure(context.site.tokens))
    measures = list(map(meter.measure, candidates))
    features = {}
    for name, before in original.items():
        features[name] = np.array([getattr(measure, name) for measure in measures], float) - before
    for name in FAULTS:
        features[f"had_{name}"] = np.full(len(candidates), original[name], float)
    return features


class _CoherenceMeter:
    def __init__(self, context: BugContext) -> None:
        self.site = context.site
        self.names = context.names
        self.calls = context.calls
        self.type_fit = context.type_fit
        self._members_seen = set(context.corpus.following(self.site.language.idioms.this, "."))
        self._uses_around = Counter(unqualified(self.site.method_above + self.site.method_below))
        self._seldom_used = [name for name in self.site.variables if self._uses_around[name] < 2]
        neighbours = context.corpus.lines_above(NEIGHBOURS) + context.corpus.lines_below(NEIGHBOURS)
        self._nearby_patterns = Counter(map(self._pattern, neighbours))

    def measure(self, code: Tokens) -> _Coherence:
        measures = _Coherence(unbound_names=self.names.count_unbound(code))
        fits = self.type_fit.of(code)
        measures.right_types = fits[Fit.RIGHT]
        measures.doubtful_types = fits[Fit.DOUBTFUL]
        measures.wrong_types = fits[Fit.WRONG]
        self._measure_brackets(measures, code)
        for at, token in enumerate(code[:-1]):
            if token in self.site.language.idioms.dots:
                self._measure_member(measures, code[at - 1], code[at + 1])
            elif token in _NEEDS_TWO_SIDES and at > 0:
                _measure_sides(measures, code, at)

        used = unqualified(code)
        for name in self._seldom_used:
            if self._uses_around[name] + used.count(name) == 1:
                measures.orphans += 1
        for line in lines_of(code):
            measures.mirrors += self._nearby_patterns[self._pattern(line)]
        return measures

    def _measure_brackets(self, measures: _Coherence, code: Tokens) -> None:
        tokens = self.calls.lead + code + self.calls.tail
        start = len(self.calls.lead)
        end = start + len(code)
        for bracket in brackets_in(tokens, self.site.language.keywords):
            if bracket.open >= end or bracket.close < start:
                continue
            items = bracket.item_tokens(tokens)
            distinct = {self.calls.label(item) or item for item in items}
            measures.repeated_items += len(items) - len(distinct)
            if bracket.callee:
                self._measure_call(measures, bracket.callee, items)

    def _measure_call(self, measures: _Coherence, callee: str, arguments: list[Tokens]) -> None:
        usual_arities = self.calls.usual_arities(callee)
        if len(arguments) in usual_arities:
            measures.usual_calls += 1
        elif usual_arities:
            measures.unusual_calls += 1

        signatures = checkable_signatures(self.names.declarations_of(callee), arguments)
        fitting = self.calls.fitting(signatures, arguments)
        if fitting:
            measures.fitting_calls += 1
            measures.named_alike += max(self._name_agreement(parameters, arguments) for parameters in fitting)
            measures.typed_alike += max(self._type_agreement(parameters, arguments) for parameters in fitting)
        elif signatures:
            measures.unfit_calls += 1

    def _name_agreement(self, parameters: Signature, arguments: list[Tokens]) -> float:
        total = 0.0
        for parameter, argument in zip(parameters, arguments, strict=False):
            total += word_likeness(self.calls.label(argument) or parameter.name, argument[-1])
        return total

    def _type_agreement(self, parameters: Signature, arguments: list[Tokens]) -> int:
        total = 0
        for parameter, argument in zip(parameters, arguments, strict=False):
            if len(argument) == 1 and parameter.type and (given := self.site.type_of(argument[0])):
                total += 1 if given in parameter.type else -1
        return total

    def _measure_member(self, measures: _Coherence, receiver: str, member: str) -> None:
        members = self.names.members_of(receiver)
        if receiver == self.site.language.idioms.this and member not in self._members_seen:
            measures.strange_members += member not in members
        if member in members:
            measures.known_members += 1
        elif members:
            measures.unknown_members += 1

    def _pattern(self, line: Tokens) -> tuple[str | int, ...]:
        """A line with its names numbered, so that `a.x = x` and `a.y = y` are equal and `a.y = x` is not."""
        numbers: dict[str, int] = {}
        pattern: list[str | int] = []
        for token in line[1:]:
            if self.site.is_name(token):
                pattern.append(numbers.setdefault(token, len(numbers)))
            else:
                pattern.append(token)
        return tuple(pattern)


def _measure_sides(measures: _Coherence, code: Tokens, operator: int) -> None:
    left, right = code[operator - 1], code[operator + 1]
    before_left = code[operator - 2]
    after_right = token_at(code, operator + 2)
    if left == right and before_left not in (left, ".") and after_right != ".":
        measures.same_sides += 1
    if code[operator] != "=":
        return
    value = tuple(token for token in code[operator + 1 :] if token not in _ENDS_STATEMENT)
    if code[1:operator] == value:
        measures.same_sides += 1
    measures.assignment_likeness += max((word_likeness(left, token) for token in value), default=0)
