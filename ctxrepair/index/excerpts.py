"""The text of indexed methods, for what hashes cannot tell."""

from collections.abc import Iterable

from ctxrepair.index.bags import terms_of
from ctxrepair.index.index import Index
from ctxrepair.index.texts import Lines, Texts
from ctxrepair.syntax.embedded import code_lines
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.lexer import tokenize


class Excerpts:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.texts = Texts(index.snapshot)
        self._code: dict[str, tuple[Language, Lines]] = {}
        self._tokens: dict[int, list[str]] = {}

    def prepare(self, methods: Iterable[int]) -> None:
        """Reading files together is much quicker than one at a time."""
        self.texts.prepare({self.index.path_of(method) for method in methods})

    def text(self, method: int) -> str:
        """Its whole lines, comments included."""
        _, lines = self._code_of(self.index.path_of(method))
        first, last = self.index.methods.line[method], self.index.methods.end_line[method]
        return "\n".join(lines[first - 1 : last])

    def shared(self, bag: str, first: int, second: int) -> list[str]:
        """The tokens that both methods have in a bag of whole tokens."""
        terms = self.index.bags[bag]
        common = set(terms.terms_in(first).tolist()).intersection(terms.terms_in(second).tolist())
        if not common:
            return []
        others = set(self._distinct_tokens(second))
        tokens = [token for token in self._distinct_tokens(first) if token in others]
        terms_of_tokens = terms_of(bag, tokens).tolist()
        return [token for token, term in zip(tokens, terms_of_tokens, strict=True) if term in common]

    def _distinct_tokens(self, method: int) -> list[str]:
        if method not in self._tokens:
            language, _ = self._code_of(self.index.path_of(method))
            self._tokens[method] = list(dict.fromkeys(tokenize(language, self.text(method))))
        return self._tokens[method]

    def _code_of(self, path: str) -> tuple[Language, Lines]:
        if path not in self._code:
            language = language_in(self.index.snapshot, path)
            assert language  # only source is indexed
            self._code[path] = code_lines(language, self.texts.lines(path) or ())
        return self._code[path]
