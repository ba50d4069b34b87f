"""What is known of each token that a candidate adds or removes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np

from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.ranking.counts import shape
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, CLOSERS, OPENERS, Tokens, is_word
from ctxrepair.syntax.tokens import words

FAR = 5000  # the distance or age of what was never seen

# Neighbours in this order behave alike, which suits a tree's thresholds.
_KINDS = (
    *(BREAK, ";", ":", ",", ".", *OPENERS, *CLOSERS, "=", "assign", "arithmetic", "comparison", "logic"),
    *("negation", "keyword", "this", "null", "truth", "0", "1", "§number", "§string"),
    *("§CONSTANT", "§Type", "§name"),
)
FIRST_OPERAND, FIRST_NAME = _KINDS.index("null"), _KINDS.index("§CONSTANT")


@lru_cache(maxsize=100_000)
def kind(language: Language, token: str) -> int:
    named = {
        **dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "===", "!==", "is", "in"), "comparison"),
        **dict.fromkeys((language.idioms.conjunction, language.idioms.disjunction), "logic"),
        language.idioms.negation: "negation",
        language.idioms.this: "this",
        language.idioms.null: "null",
        **dict.fromkeys((language.idioms.true, language.idioms.false), "truth"),
    }
    name = named.get(token) or shape(language, token)
    if name not in _KINDS:
        name = "keyword" if is_word(token) else "assign" if token.endswith("=") else "arithmetic"
    return _KINDS.index(name)


class TokenFeatures:
    def __init__(self, clues: Corpus) -> None:
        site = clues.site
        likeness = clues.likeness(site.tokens)
        in_file = np.arange(len(likeness)) < clues.file_size
        above, below = site.above[::-1], site.below
        added, removed = _recent_tokens(clues)
        former = set(clues.former_lines[0][0]) if clues.former_lines else set(site.tokens)
        commented = {word for line in _comments_near(clues) for word in words(line)}
        receivers = [each for each, after in zip(site.tokens, site.tokens[1:], strict=False) if after == "."]

        def by_vocabulary(values: np.ndarray) -> dict[str, float]:
            return dict(zip(clues.vocabulary, values.tolist(), strict=True))

        def first_places(tokens: Tokens) -> dict[str, float]:
            return dict(zip(tokens[::-1], range(len(tokens), 0, -1), strict=True))

        def marked(tokens: Iterable[str], value: float = 1) -> dict[str, float]:
            return dict.fromkeys(tokens, value)

        parameters = [each.name for method in site.enclosing_methods for each in method.parameters]
        roles = marked(clues.declared, 1) | marked(site.outline.imports, 2) | marked(site.fields, 4)
        roles |= marked((each.name for each in site.siblings), 3) | marked(clues.declared_later, -1)
        # Name -> the table of its values, and the value for a token that is not in it.
        self.tables: dict[str, tuple[dict[str, float] | Counter[str], float]] = {
            "in_line": (Counter(site.tokens), 0),
            "in_method_above": (Counter(site.method_above), 0),
            "in_method_below": (Counter(site.method_below), 0),
            "in_file": (Counter(site.above + site.below), 0),
            "in_project": (Counter(clues.elsewhere) + Counter(clues.surroundings.uses), 0),
            "distance_above": (first_places(above), FAR),
            "distance_below": (first_places(below), FAR),
            "role": (roles | marked(site.variables, 5) | marked(parameters, 6), 0),
            "member": (marked(name for receiver in receivers for name in clues.members_of(receiver)), 0),
            "in_similar_line": (by_vocabulary(clues.best_by_token(likeness * in_file)), 0),
            "in_similar_line_elsewhere": (by_vocabulary(clues.best_by_token(likeness * ~in_file)), 0),
            "at_similar_place": (by_vocabulary(clues.best_by_token(clues.place_likeness)), 0),
            "added_ago": (added, FAR),
            "removed_ago": (removed, FAR),
            "in_former_line": (marked(former), 0),
        }
        self.computed: dict[str, Callable[[str], float]] = {
            "kind": lambda token: kind(site.language, token),
            "length": len,
            "like_line": _overlap({word for token in site.tokens for word in words(token)}),
            "like_method": _overlap({*words(site.method.name if site.method else "")}),
            "like_comment": _overlap(commented),
        }

    def of(self, tokens: Sequence[str]) -> dict[str, np.ndarray]:
        found = {
            name: [table.get(each, absent) for each in tokens]
            for name, (table, absent) in self.tables.items()
        }
        found |= {name: list(map(compute, tokens)) for name, compute in self.computed.items()}
        return {name: np.array(values, np.float32) for name, values in found.items()}


def _overlap(wanted: set[str]) -> Callable[[str], float]:
    def share(token: str) -> float:
        own = words(token)
        return len(wanted.intersection(own)) / (len(own) + 0.5) if own else 0

    return share


def _recent_tokens(clues: Corpus) -> tuple[dict[str, float], dict[str, float]]:
    """How many commits ago each token last came into a changed passage, and last left one."""
    added: dict[str, float] = {}
    removed: dict[str, float] = {}
    for old, new, age, _ in sorted(clues.rewrites, key=lambda rewrite: -rewrite.age):
        before, after = set().union(*old), set().union(*new)
        added |= dict.fromkeys(after - before, age)
        removed |= dict.fromkeys(before - after, age)
    return added, removed


def _comments_near(clues: Corpus) -> list[str]:
    bug, mark = clues.site.bug, clues.site.language.line_comment
    return [line.partition(mark)[2] for line in bug.lines[max(bug.line - 5, 0) : bug.end_line + 1]]
