"""Rewrite rules learned from other projects' fixes, such as `§[§]` -> `§0.get(§1)`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import permutations
from operator import itemgetter
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.syntax.lexer import BREAK, CLOSERS, OPENERS, Tokens, is_break, is_string, is_word, unindented

# In a pattern these match any name, any string, and any balanced run of tokens.
NAME, STRING, RUN = "§name", "§string", "§run"
HOLES = (NAME, STRING, RUN)
# In a result these stand for what the first holes matched, and for names taken from near the bug.
MATCHED = ("§0", "§1", "§2", "§3")
SLOTS = ("§x", "§y")
STATEMENT = ("§statement",)  # the pattern of the rules that add a line

LONGEST_RUN = 24
SLOT_FILLERS = 4
MOST_NEW_CANDIDATES = 320

Rule = tuple[Tokens, Tokens, int]  # pattern, result, and how many times it was seen


@dataclass(slots=True)
class _Prefix:
    """A node in the tree of all patterns, with the results of the pattern that ends at it."""

    onwards: dict[str, "_Prefix"] = field(default_factory=dict)
    results: list[tuple[float, Tokens]] = field(default_factory=list)


class _Match(NamedTuple):
    start: int
    end: int
    matched: tuple[Tokens, ...]
    results: list[tuple[float, Tokens]]


@dataclass(frozen=True)
class Rulebook:
    """The rules of one language, the commonest first."""

    rules: Sequence[Rule] = ()

    @cached_property
    def _root(self) -> _Prefix:
        root = _Prefix()
        for pattern, result, count in self.rules:
            node = root
            for part in pattern:
                node = node.onwards.get(part) or node.onwards.setdefault(part, _Prefix())
            node.results.append((count * _specificity(pattern) / (1 + 2 * (SLOTS[0] in result)), result))
        return root

    def without_foreign_words(self, keywords: frozenset[str]) -> "Rulebook":
        """The rules that suit another language: those that bring in no name from this one's libraries."""
        return Rulebook(
            [
                (pattern, result, count)
                for pattern, result, count in self.rules
                if all(part in keywords or part in pattern or not is_word(part) for part in result)
            ]
        )

    def rewrite(self, clues: Corpus, pool: Pool) -> None:
        fitting = [(*each, match) for match in self._matches(clues.site) for each in match.results]
        fitting.sort(key=itemgetter(0), reverse=True)
        names, limit = clues.near_values[:SLOT_FILLERS], len(pool.numbers) + MOST_NEW_CANDIDATES
        for weight, result, (start, end, matched, _) in fitting:
            family = Family.SLOTTED_RULE if SLOTS[0] in result else Family.RULE
            for new in _instances(result, matched, names):
                pool.edit(start, end, new, family, weight)
            if len(pool.numbers) > limit:
                return

    def statements(self, names: list[str], count: int) -> Iterator[tuple[Tokens, float]]:
        for weight, result in self._root.onwards.get(STATEMENT[0], _Prefix()).results[:count]:
            for statement in _instances(result, (), names):
                yield statement, weight

    def _matches(self, site: BugSite) -> Iterator[_Match]:
        tokens, expressions = (*unindented(site.tokens), BREAK), set(site.expressions)
        kinds = [NAME if site.is_name(token) else STRING if is_string(token) else "" for token in tokens]
        run_ends = [list(_run_ends(tokens, at)) for at in range(len(tokens))]
        for start in range(len(tokens) - 1):
            waiting: list[tuple[_Prefix, int, tuple[Tokens, ...], bool]] = [(self._root, start, (), False)]
            while waiting:
                node, at, matched, complete = waiting.pop()
                if complete and node.results:
                    # A break at the edge of a pattern is only its context, which its result leaves out.
                    edges = (tokens[start] == BREAK, at - 1 > start and tokens[at - 1] == BREAK)
                    yield _Match(start + edges[0], at - edges[1], matched, node.results)
                if at == len(tokens):
                    continue
                if after := node.onwards.get(tokens[at]):
                    waiting.append((after, at + 1, matched, True))
                if after := node.onwards.get(kinds[at]):
                    waiting.append((after, at + 1, (*matched, tokens[at : at + 1]), True))
                if after := node.onwards.get(RUN):
                    # At the edge of a pattern, only the syntax tree can say where a run starts or ends.
                    waiting += [
                        (after, end, (*matched, tokens[at:end]), (at, end) in expressions)
                        for end in run_ends[at]
                        if at > start or (at, end) in expressions
                    ]


@cache
def _specificity(pattern: Tokens) -> float:
    """A rule that fits almost anywhere is seldom right where it fits."""
    return 0.1 * 3.0 ** min(sum(1 + part[0].isalpha() for part in pattern if part not in HOLES), 4)


def _run_ends(tokens: Tokens, start: int) -> Iterator[int]:
    depth = 0
    for at in range(start, min(start + LONGEST_RUN, len(tokens))):
        depth += (tokens[at] in OPENERS) - (tokens[at] in CLOSERS)
        if depth < 0 or is_break(tokens[at]):
            return
        if not depth:
            yield at + 1


def _instances(result: Tokens, matched: tuple[Tokens, ...], names: list[str]) -> Iterator[Tokens]:
    if not matched and SLOTS[0] not in result:
        yield result
        return
    meanings = dict(zip(MATCHED, matched, strict=False))
    slots = sum(slot in result for slot in SLOTS)
    for chosen in permutations(names[: len(names) // 2 + 1] if slots > 1 else names, slots):
        meanings.update(zip(SLOTS, ((name,) for name in chosen), strict=False))
        yield tuple([token for part in result for token in meanings.get(part, (part,))])
