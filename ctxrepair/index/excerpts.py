"""The text of indexed methods, for what hashes cannot tell."""

from collections.abc import Iterable

import numpy as np

from ctxrepair.index.bags import terms_of
from ctxrepair.index.index import Index
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.lexer import tokenize
from ctxrepair.text import decode


class Excerpts:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._lines: dict[str, list[str]] = {}
        self._tokens: dict[int, list[str]] = {}

    def prepare(self, methods: Iterable[int]) -> None:
        """Reading files together is much quicker than one at a time."""
        paths = {self.index.path_of(method) for method in methods} - self._lines.keys()
        contents = self.index.snapshot.read_many(paths)
        self._lines |= {path: decode(contents.get(path) or b"").text.split("\n") for path in paths}

    def text(self, method: int) -> str:
        """Its whole lines, comments included."""
        path = self.index.path_of(method)
        if path not in self._lines:
            self.prepare([method])
        first, last = self.index.methods.line[method], self.index.methods.end_line[method]
        return "\n".join(self._lines[path][first - 1 : last])

    def shared(self, bag: str, first: int, second: int) -> list[str]:
        """The tokens that both methods have in a bag of whole tokens."""
        terms = self.index.bags[bag]
        common = set(terms.terms_in(first).tolist()).intersection(terms.terms_in(second).tolist())
        if not common:
            return []
        others = set(self._distinct_tokens(second))
        tokens = [token for token in self._distinct_tokens(first) if token in others]
        return [tokens[position] for position in np.flatnonzero(np.isin(terms_of(bag, tokens), list(common)))]

    def _distinct_tokens(self, method: int) -> list[str]:
        if method not in self._tokens:
            language = language_of(self.index.path_of(method))
            assert language
            self._tokens[method] = list(dict.fromkeys(tokenize(language, self.text(method))))
        return self._tokens[method]
