"""Rewrite rules learned from other projects' fixes, such as `§name [ §run ]` -> `§0 . get ( §1 )`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import permutations
from operator import itemgetter
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, Tokens, is_break, is_string, is_word, unindented
from ctxrepair.syntax.sequences import DEPTH_CHANGE

# In a pattern these match any name, any string, and any balanced run of tokens.
NAME = "§name"
STRING = "§string"
RUN = "§run"
HOLES = (NAME, STRING, RUN)
# In a result these stand for what the first holes matched, and for names taken from near the bug.
MATCHED = ("§0", "§1", "§2", "§3")
SLOTS = ("§x", "§y")

LONGEST_RUN = 24  # tokens
SLOT_FILLERS = 4
MOST_NEW_CANDIDATES = 400
SLOT_PENALTY = 3  # a rule with a slot makes several candidates, so each weighs so many times less


class Rule(NamedTuple):
    pattern: Tokens
    result: Tokens
    times_seen: int

    @property
    def has_slot(self) -> bool:
        return SLOTS[0] in self.result

    @property
    def weight(self) -> float:
        weight = self.times_seen * _specificity(self.pattern)
        if self.has_slot:
            weight /= SLOT_PENALTY
        return weight


@dataclass(slots=True)
class _TrieNode:
    """A node in the trie of all patterns, with the rules whose pattern ends at it."""

    children: dict[str, "_TrieNode"] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)


class _PatternMatch(NamedTuple):
    start: int
    end: int
    captured: tuple[Tokens, ...]  # by the pattern's holes
    rules: list[Rule]


@dataclass(frozen=True)
class Rulebook:
    """The rules of one language, the commonest first."""

    rules: Sequence[Rule] = ()

    def without_foreign_words(self, keywords: frozenset[str]) -> "Rulebook":
        """The rules that suit another language: those that bring in no name from this one's libraries."""
        portable = []
        for rule in self.rules:
            for part in rule.result:
                if part not in keywords and part not in rule.pattern and is_word(part):
                    break
            else:
                portable.append(rule)
        return Rulebook(portable)

    def rewrite(self, context: BugContext, pool: Pool) -> None:
        """Apply the rules that fit the bug, the weightiest first, until they have made enough candidates."""
        applications = []
        for match in _matches(self._trie, context.site):
            for rule in match.rules:
                applications.append((rule.weight, rule, match))
        applications.sort(key=itemgetter(0), reverse=True)

        names = context.names.near_values[:SLOT_FILLERS]
        limit = len(pool) + MOST_NEW_CANDIDATES
        for weight, rule, match in applications:
            family = Family.SLOTTED_RULE if rule.has_slot else Family.RULE
            for new in _instances(rule, match.captured, names):
                pool.edit(match.start, match.end, new, family, weight)
            if len(pool) > limit:
                return

    def idioms(self, place: str) -> list[Rule]:
        """The rules for one of `idioms.PLACES`, the commonest first."""
        return self._trie.children.get(place, _TrieNode()).rules

    @cached_property
    def _trie(self) -> _TrieNode:
        root = _TrieNode()
        for rule in self.rules:
            node = root
            for part in rule.pattern:
                if part not in node.children:
                    node.children[part] = _TrieNode()
                node = node.children[part]
            node.rules.append(rule)
        return root


def hole_for(language: Language, token: str) -> str | None:
    """The hole that matches this one token, if any does."""
    if is_string(token):
        return STRING
    if is_word(token) and token not in language.keywords:
        return NAME
    return None


@cache
def _specificity(pattern: Tokens) -> float:
    """A rule that fits almost anywhere is seldom right where it fits.

    Each literal mark of a pattern triples its weight, and a literal word counts as two marks, up to four.
    """
    marks = 0
    for part in pattern:
        if part not in HOLES:
            marks += 2 if part[0].isalpha() else 1
    return 0.1 * 3.0 ** min(marks, 4)


def _matches(trie: _TrieNode, site: BugSite) -> Iterator[_PatternMatch]:
    """Every place at which a pattern fits, found by walking the trie from each token in turn."""
    tokens = (*unindented(site.tokens), BREAK)
    expressions = set(site.expressions)
    holes = [hole_for(site.language, token) or "" for token in tokens]
    run_ends = [_run_ends(tokens, at) for at in range(len(tokens))]
    for start in range(len(tokens) - 1):
        waiting: list[tuple[_TrieNode, int, tuple[Tokens, ...], bool]] = [(trie, start, (), False)]
        while waiting:
            node, at, captured, may_end = waiting.pop()
            if may_end and node.rules:
                yield _PatternMatch(*_without_edge_breaks(tokens, start, at), captured, node.rules)
            if at == len(tokens):
                continue
            if child := node.children.get(tokens[at]):
                waiting.append((child, at + 1, captured, True))
            if child := node.children.get(holes[at]):
                waiting.append((child, at + 1, (*captured, tokens[at : at + 1]), True))
            if child := node.children.get(RUN):
                for end in run_ends[at]:
                    # At the edge of a pattern, only the syntax tree can say where a run starts or ends.
                    is_expression = (at, end) in expressions
                    if is_expression or at > start:
                        waiting.append((child, end, (*captured, tokens[at:end]), is_expression))


def _without_edge_breaks(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """A break at the edge of a pattern is only its context, which its result leaves out."""
    if end - start > 1 and tokens[end - 1] == BREAK:
        end -= 1
    if tokens[start] == BREAK:
        start += 1
    return start, end


def _run_ends(tokens: Tokens, start: int) -> list[int]:
    """Where a balanced run of tokens within a line can end."""
    ends = []
    depth = 0
    for end, last in enumerate(tokens[start : start + LONGEST_RUN], start + 1):
        depth += DEPTH_CHANGE.get(last, 0)
        if depth < 0 or is_break(last):
            break
        if depth == 0:
            ends.append(end)
    return ends


def _instances(rule: Rule, captured: tuple[Tokens, ...], names: list[str]) -> Iterator[Tokens]:
    """A rule's result with what the holes captured, once for each way to put the names in its slots."""
    if not captured and not rule.has_slot:
        yield rule.result
        return
    meanings = dict(zip(MATCHED, captured, strict=False))
    slots = [slot for slot in SLOTS if slot in rule.result]
    if len(slots) > 1:
        names = names[: len(names) // 2 + 1]  # or their pairs would be too many
    for chosen in permutations(names, len(slots)):
        for slot, name in zip(slots, chosen, strict=True):
            meanings[slot] = (name,)
        instance: list[str] = []
        for part in rule.result:
            instance += meanings.get(part, (part,))
        yield tuple(instance)
