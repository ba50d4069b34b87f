"""What is known of a single token: how near and how common it is, what it names, and what it is like."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.counts import fingerprints, shape
from ctxrepair.fix.members.edits.ranking.features.batch import FeatureColumns
from ctxrepair.fix.members.edits.ranking.token_keys import (
    ADDED,
    IN_LINE,
    REMOVED,
    keys_as,
    pair_keys,
    word_hashes,
)
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, CLOSERS, OPENERS, Tokens, is_string, is_word
from ctxrepair.syntax.words import words

FAR = 5000  # the distance or age of what was never seen
NO_TOKEN = -1  # any feature's value where there is no token
SMOOTHING = 10  # uses, so that a rate from few stays small
COMMENT_LINES_ABOVE = 4  # and one below

# Neighbours in this order behave alike, which suits a tree's thresholds.
_KINDS = (
    *(BREAK, ";", ":", ",", ".", *OPENERS, *CLOSERS, "=", "assign", "arithmetic", "comparison", "logic"),
    *("negation", "keyword", "this", "null", "truth", "0", "1", "§number", "§string"),
    *("§CONSTANT", "§Type", "§name"),
)
BREAK_KIND = _KINDS.index(BREAK)
FIRST_OPERAND_KIND = _KINDS.index("null")
FIRST_NAME_KIND = _KINDS.index("§CONSTANT")
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=", "===", "!==", "is", "in")


class _NameRole(IntEnum):
    """What a name stands for, roughly from the farthest from the bug to the nearest."""

    DECLARED_LATER = -1
    UNKNOWN = 0
    DECLARED_SOMEWHERE = 1
    IMPORT = 2
    SIBLING_METHOD = 3
    FIELD = 4
    LOCAL = 5
    PARAMETER = 6


class _TokenTable(NamedTuple):
    values: Mapping[str, float]
    default: float = 0


@lru_cache(maxsize=100_000)
def kind(language: Language, token: str) -> int:
    """A token's position in `_KINDS`, which is the same in every language."""
    idioms = language.idioms
    special = dict.fromkeys(_COMPARISONS, "comparison") | {
        idioms.conjunction: "logic",
        idioms.disjunction: "logic",
        idioms.negation: "negation",
        idioms.this: "this",
        idioms.null: "null",
        idioms.true: "truth",
        idioms.false: "truth",
    }
    name = special.get(token) or shape(language, token)
    if name in _KINDS:
        return _KINDS.index(name)
    if is_word(token):
        return _KINDS.index("keyword")
    if token.endswith("="):
        return _KINDS.index("assign")
    return _KINDS.index("arithmetic")


class TokenFeatures:
    def __init__(self, context: BugContext, statistics: LanguageStatistics) -> None:
        site, corpus = context.site, context.corpus
        self.language = site.language
        self.statistics = statistics
        self.line_words = word_hashes(site.tokens)
        assigned_ago, reads_since = _last_assignments(site)
        likeness = corpus.likeness(site.tokens)
        is_in_file = np.arange(len(likeness)) < corpus.file_end
        added_ago, removed_ago = _ages(context)
        former_line = context.former_lines[0] if context.former_lines else site.tokens
        self._tables = {
            # How often it occurs, and how many tokens away.
            "in_line": _TokenTable(Counter(site.tokens)),
            "in_method_above": _TokenTable(Counter(site.method_above)),
            "in_method_below": _TokenTable(Counter(site.method_below)),
            "in_file": _TokenTable(Counter(site.above + site.below)),
            "in_project": _TokenTable(Counter(corpus.elsewhere) + Counter(context.project.uses)),
            "distance_above": _TokenTable(_distances(site.above[::-1]), FAR),
            "distance_below": _TokenTable(_distances(site.below), FAR),
            # How many tokens ago it was last given a value, and how often that has been read.
            "assigned_ago": _TokenTable(assigned_ago, FAR),
            "reads_since": _TokenTable(reads_since, NO_TOKEN),
            # What it names, and whether one of the bug's receivers has it.
            "role": _TokenTable(_roles(context), _NameRole.UNKNOWN),
            "member": _TokenTable(dict.fromkeys(_members_of_receivers(context), 1)),
            # How like the bug's is the likest line that holds it.
            "in_similar_line": _TokenTable(corpus.best_by_token(likeness * is_in_file)),
            "in_similar_line_elsewhere": _TokenTable(corpus.best_by_token(likeness * ~is_in_file)),
            "at_similar_place": _TokenTable(corpus.best_by_token(corpus.place_likeness)),
            # What the recent commits did with it.
            "added_ago": _TokenTable(added_ago, FAR),
            "removed_ago": _TokenTable(removed_ago, FAR),
            "in_former_line": _TokenTable(dict.fromkeys(former_line, 1)),
        }
        # The words with which its own are compared.
        method_name = site.method.name if site.method else ""
        self._topics = {
            "like_line": _words_in(site.tokens),
            "like_method": _words_in([method_name]),
            "like_comment": _words_in(_comments_near(site)),
            "like_strings": _words_in(filter(is_string, site.tokens)),
        }

    def of(self, tokens: Sequence[str]) -> FeatureColumns:
        """Columns with a row for each token."""
        columns: dict[str, Sequence[float]] = {}
        for name, (values, default) in self._tables.items():
            columns[name] = [values.get(token, default) for token in tokens]
        columns["kind"] = [kind(self.language, token) for token in tokens]
        columns["length"] = list(map(len, tokens))
        for name, topic in self._topics.items():
            columns[name] = [_share_of_words(token, topic) for token in tokens]
        own = {name: np.array(column, np.float32) for name, column in columns.items()}
        return own | self._in_other_projects(fingerprints(tokens))

    def _in_other_projects(self, hashes: np.ndarray) -> FeatureColumns:
        """How common it is, how often a use of it is added or removed, and how the line's words draw it."""
        edits = self.statistics.edits
        uses = self.statistics.code.look_up(hashes)
        lines_with_word = edits.look_up(keys_as(IN_LINE, self.line_words))[:, None]
        drawn = edits.look_up(pair_keys(self.line_words, hashes)) / (lines_with_word + SMOOTHING)
        return {
            "in_world": uses,
            "adding_rate": edits.look_up(keys_as(ADDED, hashes)) / (uses + SMOOTHING),
            "removing_rate": edits.look_up(keys_as(REMOVED, hashes)) / (uses + SMOOTHING),
            "drawn_by_line": drawn.max(axis=0, initial=0),
        }


def _distances(outwards: Tokens) -> dict[str, int]:
    """The first place of each token, counting from 1. The nearer places overwrite the farther."""
    return dict(zip(reversed(outwards), range(len(outwards), 0, -1), strict=True))


def _last_assignments(site: BugSite) -> tuple[dict[str, int], dict[str, int]]:
    """For the method's names: the distance to where each was last assigned, and its uses since then."""
    tokens = site.method_above
    distances: dict[str, int] = {}
    reads: dict[str, int] = {}
    for at, (token, after) in enumerate(pairwise(tokens)):
        is_first_sight_of_local = token in site.variables and token not in reads
        if is_first_sight_of_local or after in ("=", ":="):
            distances[token] = len(tokens) - at
            reads[token] = 0
        elif token in reads:
            reads[token] += 1
    return distances, reads


def _roles(context: BugContext) -> dict[str, _NameRole]:
    """Of a name's several roles, the last below counts."""
    site = context.site
    roles = dict.fromkeys(context.names.declarations, _NameRole.DECLARED_SOMEWHERE)
    roles |= dict.fromkeys(site.outline.imports, _NameRole.IMPORT)
    roles |= dict.fromkeys(site.fields, _NameRole.FIELD)
    for method in site.siblings:
        roles[method.name] = _NameRole.SIBLING_METHOD
    roles |= dict.fromkeys(context.names.declared_later, _NameRole.DECLARED_LATER)
    roles |= dict.fromkeys(site.variables, _NameRole.LOCAL)
    for method in site.enclosing_methods:
        for parameter in method.parameters:
            roles[parameter.name] = _NameRole.PARAMETER
    return roles


def _members_of_receivers(context: BugContext) -> set[str]:
    members: set[str] = set()
    for token, after in pairwise(context.site.tokens):
        if after in context.site.language.idioms.dots:
            members.update(context.names.members_of(token))
    return members


def _ages(context: BugContext) -> tuple[dict[str, int], dict[str, int]]:
    """How many commits ago each token last came into a changed passage, and last left one."""
    added: dict[str, int] = {}
    removed: dict[str, int] = {}
    for rewrite in sorted(context.rewrites, key=lambda rewrite: -rewrite.age):
        before = set().union(*rewrite.old)
        after = set().union(*rewrite.new)
        added |= dict.fromkeys(after - before, rewrite.age)
        removed |= dict.fromkeys(before - after, rewrite.age)
    return added, removed


def _comments_near(site: BugSite) -> list[str]:
    first_row = max(site.bug.line - 1 - COMMENT_LINES_ABOVE, 0)
    lines = site.bug.lines[first_row : site.bug.end_line + 1]
    return [line.partition(site.language.line_comment)[2] for line in lines]


def _words_in(texts: Iterable[str]) -> set[str]:
    return set().union(*map(words, texts))


def _share_of_words(token: str, topic: set[str]) -> float:
    """The half favours a name of several matching words over a name of one."""
    token_words = words(token)
    return len(topic.intersection(token_words)) / (len(token_words) + 0.5)
