"""A closer look at the candidates on the shortlist: scope, signatures, and likeness to other lines."""

import builtins
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ctxrepair.fix.members.edits.context.corpus import Corpus, lines_of, word_likeness
from ctxrepair.fix.members.edits.context.search import Declaration
from ctxrepair.fix.members.edits.context.site import Bracket, BugSite, brackets_in
from ctxrepair.fix.members.edits.generators.borrowing import blocks
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.language import Parameter
from ctxrepair.syntax.lexer import BREAK, Tokens, unindented

CONTEXT = 40  # tokens; enough for the rest of a call that spans several lines
NEIGHBOURS = 6  # lines
FAULTS = ("unbound_names", "unfit_calls", "orphans")  # the ranker is also told how many the original has
MEASURES = (
    *FAULTS,
    *("fitting_calls", "usual_calls", "unusual_calls", "named_alike", "typed_alike", "repeated_items"),
    *("unknown_members", "known_members", "same_sides", "assignment_likeness", "mirrors"),
)
_BINDS_LAST = ("=", ":=", "->", "=>")
_BINDS_NEXT = ("for", "as", "lambda", "def", "class", "import", "let", "var", "val", "const", "instanceof")


def _signatures(declared: Sequence[Declaration], items: list[Tokens]) -> list[Sequence[Parameter]]:
    """None can be checked against arguments that are unpacked."""
    if any(item[0] in ("*", "**", ".") for item in items):
        return []
    return [each.parameters for each in declared if each.parameters is not None]


def _unqualified(tokens: Tokens) -> list[str]:
    return [token for before, token in pairwise(tokens) if before != "."]


def _bound(site: BugSite, tokens: Tokens) -> set[str]:
    """The names that these tokens seem to declare or assign."""
    last = (*_BINDS_LAST, "in") if "for" in tokens else _BINDS_LAST
    return {
        token
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if before != "." and (before in _BINDS_NEXT or after in last or site.is_name(before))
    }


def _pattern(site: BugSite, line: Tokens) -> tuple[object, ...]:
    """A line with its names numbered, so that `a.x = x` and `a.y = y` are equal and `a.y = x` is not."""
    numbers: dict[str, int] = {}
    return tuple(
        [numbers.setdefault(each, len(numbers)) if site.is_name(each) else each for each in line[1:]]
    )


class ShortlistFeatures:
    def __init__(self, clues: Corpus) -> None:
        self.clues, self.site = clues, clues.site
        self.lead, self.tail = self.site.method_above[-CONTEXT:], self.site.method_below[:CONTEXT]
        around = Counter(_unqualified(self.site.method_above + self.site.method_below))
        self._seldom_used = {name: around[name] for name in self.site.variables if around[name] < 2}
        neighbours = clues.lines[
            max(clues.gap - NEIGHBOURS, 0) : min(clues.gap + NEIGHBOURS, clues.file_size)
        ]
        self._patterns = Counter(_pattern(self.site, line) for line in neighbours)
        self._arities: dict[str, list[int]] = {}
        self.before = self.measure(self.site.tokens)

    def of(self, candidates: Sequence[Tokens]) -> dict[str, np.ndarray]:
        return self.changes(candidates) | self.comparisons(candidates)

    def changes(self, candidates: Sequence[Tokens]) -> dict[str, np.ndarray]:
        """Each of `MEASURES` as a change from the original."""
        changes = np.array([self.measure(candidate) for candidate in candidates]) - self.before
        found = dict(zip(MEASURES, changes.T, strict=True))
        found |= {f"had_{name}": np.full(len(candidates), self.before[at]) for at, name in enumerate(FAULTS)}
        return found

    def comparisons(self, candidates: Sequence[Tokens]) -> dict[str, np.ndarray]:
        """How each candidate, and the original, compare with the other lines."""
        names = (
            "places",
            "copies",
            "copy_distance",
            "copies_elsewhere",
            "likeness_gain",
            "project_likeness_gain",
        )
        comparisons = np.array([self._compare(candidate) for candidate in (self.site.tokens, *candidates)])
        found = {
            f"had_{name}": np.full(len(candidates), comparisons[0, at]) for at, name in enumerate(names) if at
        }
        comparisons[:, -2:] -= comparisons[0, -2:]
        return found | dict(zip(names, comparisons[1:].T, strict=True))

    def unbound_names(self, line: Tokens) -> int:
        return sum(1 for _ in self._unbound(line))

    def misfits(self, line: Tokens) -> int:
        """The calls whose arguments fit no signature of the method that they surely go to."""
        site, tokens, count = self.site, (BREAK, BREAK, *self.lead, *line, *self.tail), 0
        own = [scope.name for scope in site.scopes]
        for bracket in brackets_in(tokens, site.language.keywords):
            before, receiver = tokens[bracket.open - 2], tokens[bracket.open - 3]
            if before != ".":
                owners = [bracket.callee, *(own if site.language.implicit_self else [""])]
            else:
                owners = own[:1] if receiver in site.language.self_names else [site.type_of(receiver) or "?"]
            declared = [each for each in self.clues.declared.get(bracket.callee, ()) if each.owner in owners]
            items = [tokens[start:end] for start, end in bracket.items]
            if before != "def" and (signatures := _signatures(declared, items)):
                count += not any(self._fits(parameters, items) for parameters in signatures)
        return count

    def measure(self, line: Tokens) -> np.ndarray:
        tokens, shift = self.lead + line + self.tail, len(self.lead)
        totals = dict.fromkeys(MEASURES, 0.0)
        for bracket in brackets_in(tokens, self.site.language.keywords):
            if bracket.open < shift + len(line) and bracket.close >= shift:
                items = [tokens[start:end] for start, end in bracket.items]
                totals["repeated_items"] += len(items) - len({self._label(item) or item for item in items})
                for name, value in self._call(bracket, items) if bracket.callee else ():
                    totals[name] += value
        totals["unbound_names"] = self.unbound_names(line)
        for at, token in enumerate(line[:-1]):
            if token == "." and (members := self.clues.members_of(line[at - 1])):
                totals["known_members" if line[at + 1] in members else "unknown_members"] += 1
            elif token in ("=", "==", "!=", "<", ">", "<=", ">=", "-") and at:
                rest = [each for each in line[at + 1 :] if each not in (";", ":", "{")]
                totals["same_sides"] += (
                    line[at - 1] == line[at + 1] != line[at - 2] != "." != (*line, "")[at + 2]
                )
                if token == "=":
                    totals["same_sides"] += list(line[1:at]) == rest
                    totals["assignment_likeness"] += max(
                        (word_likeness(line[at - 1], each) for each in rest), default=0
                    )
        used = _unqualified(line)
        totals["orphans"] = sum(count + used.count(name) == 1 for name, count in self._seldom_used.items())
        totals["mirrors"] = sum(self._patterns[_pattern(self.site, each)] for each in lines_of(line))
        return np.array(list(totals.values()))

    def _compare(self, candidate: Tokens) -> tuple[float, ...]:
        clues, original = self.clues, self.site.tokens
        start, end, new = difference(original, candidate)
        # For an added line, it is that line which has its like elsewhere.
        line = next((each for each in lines_of(candidate) if each not in self._own_lines), candidate)[1:]
        places = self._places.get(line, [])
        distances = [abs(place - clues.gap + 0.5) for place in places if place < clues.file_size]
        likeness = clues.likeness(line)
        return (
            len(blocks(original[start:end], new)),
            len(distances),
            min(distances, default=10**4),
            len(places) - len(distances),
            likeness[: clues.file_size].max(initial=0),
            likeness[clues.file_size :].max(initial=0),
        )

    @cached_property
    def _own_lines(self) -> list[Tokens]:
        return lines_of(self.site.tokens)

    @cached_property
    def _places(self) -> dict[Tokens, list[int]]:
        found: dict[Tokens, list[int]] = {}
        for place, line in enumerate(self.clues.lines):
            found.setdefault(line[1:], []).append(place)
        return found

    def _label(self, item: Tokens) -> str:
        """The name under which an argument is passed."""
        return item[0] if item[1:2] == (self.site.language.idioms.named_argument,) else ""

    def _call(self, bracket: Bracket, items: list[Tokens]) -> Iterator[tuple[str, float]]:
        if usual := self._usual_arities(bracket.callee):
            yield "usual_calls" if len(items) in usual else "unusual_calls", 1
        if not (signatures := _signatures(self.clues.declared.get(bracket.callee, ()), items)):
            return
        fitting = [parameters for parameters in signatures if self._fits(parameters, items)]
        yield "fitting_calls" if fitting else "unfit_calls", 1
        yield "named_alike", max((self._agreement(each, items, False) for each in fitting), default=0)
        yield "typed_alike", max((self._agreement(each, items, True) for each in fitting), default=0)

    def _fits(self, parameters: Sequence[Parameter], items: list[Tokens]) -> bool:
        labels = {self._label(item) for item in items} - {""}
        rest = parameters[len(items) - len(labels) :]
        if any(not (each.optional or each.variadic or each.name in labels) for each in rest):
            return False
        open_ended = any(each.variadic for each in parameters)
        return open_ended or (len(items) <= len(parameters) and labels <= {each.name for each in rest})

    def _agreement(self, parameters: Sequence[Parameter], items: list[Tokens], by_type: bool) -> float:
        total = 0.0
        for parameter, item in zip(parameters, items, strict=False):
            if not by_type:
                total += word_likeness(self._label(item) or parameter.name, item[-1])
            elif len(item) == 1 and parameter.type and (given := self.site.type_of(item[0])):
                total += 1 if given in parameter.type else -1
        return total

    def _usual_arities(self, callee: str) -> list[int]:
        if callee not in self._arities:
            stream, keywords = self.clues.stream, self.site.language.keywords
            calls = (stream[at - 1 : at + CONTEXT] for at in self.clues.positions_after((callee, "("))[:12])
            whole = (
                next((each for each in brackets_in(call, keywords) if not each.open), None) for call in calls
            )
            self._arities[callee] = [len(bracket.items) for bracket in whole if bracket]
        return self._arities[callee]

    def _unbound(self, line: Tokens) -> Iterator[str]:
        """The names that the line reads, though nothing in reach defines them."""
        tokens = (*(self.lead[-1:] or (BREAK,)), *unindented(line), BREAK)
        bound = _bound(self.site, tokens)
        for before, token in pairwise(tokens):
            is_member = before in (".", "::", "->", "?.", "@")
            # Outside Python, a type of the same package or of the standard library needs no import.
            is_type = token[0].isupper() and not token.isupper() and self.site.language.name != "python"
            known = is_member or is_type or token in bound or token in self._in_reach
            if not known and self.site.is_name(token):
                yield token

    @cached_property
    def _in_reach(self) -> set[str]:
        site, clues = self.site, self.clues
        names = {*_unqualified(site.method_above), *_bound(site, unindented(site.method_below[:CONTEXT]))}
        names |= {*site.variables, *site.outline.imports, *site.language.self_names}
        visible = [scope for scope in site.scopes if site.language.implicit_self or not scope.is_class]
        names |= {name for scope in visible for name in scope.fields}
        names |= {each.name for each in site.siblings if each.scope in visible}
        names |= {scope.name for scope in site.outline.scopes if scope.is_class}
        if site.language.name == "python" and not site.outline.wildcards:
            return names | {*dir(builtins)}
        # Inherited members and the rest of the package need no declaration here: trust the file's own use.
        used = {*_unqualified(site.above + site.below)} - clues.declared_later
        return names | used | {*clues.members_of(site.language.idioms.this), *dir(builtins)}
