"""What an edit did to a method's calls, judged from its tokens. The callee often has to follow."""

from dataclasses import dataclass
from typing import NamedTuple

from ctxrepair.check.token_diff import TokenDiff
from ctxrepair.index.index import Index
from ctxrepair.syntax.lexer import is_word

OPENING_BRACKETS = ("(", "[", "{")
CLOSING_BRACKETS = (")", "]", "}")


@dataclass
class _Bracket:
    callee: str  # empty if it does not hold a call's arguments
    start: int
    commas: int = 0


class _CallSite(NamedTuple):
    callee: str
    argument_count: int
    start: int  # the positions of its brackets
    stop: int


class ChangedCalls:
    def __init__(self, diff: TokenDiff) -> None:
        new_sites = _call_sites(diff.new_tokens)
        self._old_counts = _argument_counts(_call_sites(diff.old.tokens))
        self._new_counts = _argument_counts(new_sites)

        edges: set[int] = set()  # of the splices, in the new tokens
        for splice in diff.splices:
            edges.update((splice.new_start, splice.new_stop))
        self._with_edited_arguments = set()
        for site in new_sites:
            if site.start + 1 in edges or site.stop in edges:
                self._with_edited_arguments.add(site.callee)

    def features(self, index: Index, method: int) -> dict[str, float]:
        """Of the calls that go by the method's name."""
        name = called_as(index, method)
        old = self._old_counts.get(name, set())
        new = self._new_counts.get(name, set())
        fitting = range(int(index.methods.fewest[method]), int(index.methods.most[method]) + 1)
        return {
            "call_added": bool(new and not old),
            "call_dropped": bool(old and not new),
            "call_edited": name in self._with_edited_arguments,
            "call_recounted": bool(old and new - old),
            "call_fitted": any(count in fitting for count in old - new),
            "call_unfit": any(count not in fitting for count in new - old),
        }

    def callees_with_new_counts(self) -> list[str]:
        """The names that are called with a number of arguments that they were not called with before."""
        names = []
        for name, counts in self._new_counts.items():
            if name in self._old_counts and counts - self._old_counts[name]:
                names.append(name)
        return names


def called_as(index: Index, method: int) -> str:
    """A constructor goes by the name of its class."""
    label = index.label(method)
    if index.methods.constructor[method]:
        return label.scope.rpartition(".")[2]
    return label.name


def _call_sites(tokens: list[str]) -> list[_CallSite]:
    sites = []
    open_brackets: list[_Bracket] = []
    previous = " "
    for position, token in enumerate(tokens):
        if token in OPENING_BRACKETS:
            is_call = token == "(" and is_word(previous)
            open_brackets.append(_Bracket(previous if is_call else "", position))
        elif token == "," and open_brackets:
            open_brackets[-1].commas += 1
        elif token in CLOSING_BRACKETS and open_brackets:
            bracket = open_brackets.pop()
            ends_with_argument = previous not in ("(", ",")
            if bracket.callee:
                sites.append(
                    _CallSite(bracket.callee, bracket.commas + ends_with_argument, bracket.start, position)
                )
        previous = token
    return sites


def _argument_counts(sites: list[_CallSite]) -> dict[str, set[int]]:
    counts: dict[str, set[int]] = {}
    for site in sites:
        counts.setdefault(site.callee, set()).add(site.argument_count)
    return counts
