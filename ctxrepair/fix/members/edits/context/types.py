"""The type of an expression, as far as the declarations in reach tell it.

A type is a class's simple name, or one of the constants here. Whatever is in doubt is `UNKNOWN`.
"""

import re
from functools import lru_cache

from ctxrepair.fix.members.edits.context.names import KnownNames
from ctxrepair.fix.members.edits.context.operands import closing, split_at, without_parentheses
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.syntax.language import plain_type
from ctxrepair.syntax.lexer import Tokens, is_string

UNKNOWN = ""
NUMBER = "§number"
TRUTH = "§truth"
TEXT = "§text"
VOID = "§void"
NULL = "§null"
BASIC = (NUMBER, TRUTH, TEXT, VOID)
ARRAY = "[]"  # after the type of its elements

EQUALITIES = ("==", "!=", "===", "!==")
ORDERINGS = ("<", "<=", ">", ">=")
ARITHMETIC = ("-", "*", "/", "%")  # `+` also joins strings
# Where one of these stands outside brackets, the operators beside it do not decide the type.
TOO_INTRICATE = ("?", "??", ":", "->", "=>", "if", "lambda", "for", "as", "=", ",", "&", "|", "^", "<<")

_BASIC_SPELLINGS = {
    NUMBER: re.compile(
        r"(?i:u?(int|long|short|byte)(eger|\d*)|float\d*|double|char(acter)?)|[iuf]\d+|[iu]size|number|size_t"
    ),
    TRUTH: re.compile(r"(?i:bool(ean)?)"),
    TEXT: re.compile(r"&?(?i:str(ing)?)"),
    VOID: re.compile(r"void|Unit"),
}
_CLASS = re.compile(r"[A-Z_]\w*[a-z]\w*")  # a name in capitals alone is a type parameter


@lru_cache(maxsize=10_000)
def type_written_as(written: str) -> str:
    simple = plain_type(written).removeprefix(":").removeprefix("final ")
    if simple.endswith(ARRAY):
        return type_written_as(simple.removesuffix(ARRAY)) + ARRAY
    for basic, spelling in _BASIC_SPELLINGS.items():
        if spelling.fullmatch(simple):
            return basic
    return simple if _CLASS.fullmatch(simple) else UNKNOWN


class KnownTypes:
    def __init__(self, site: BugSite, names: KnownNames) -> None:
        self.site = site
        self.names = names
        self._known: dict[Tokens, str] = {}

    def of(self, expression: Tokens) -> str:
        if expression not in self._known:
            self._known[expression] = self._infer(without_parentheses(expression))
        return self._known[expression]

    def _infer(self, tokens: Tokens) -> str:
        idioms = self.site.language.idioms
        if not tokens or len(split_at(tokens, TOO_INTRICATE)) > 1:
            return UNKNOWN
        if len(split_at(tokens, (idioms.conjunction, idioms.disjunction))) > 1:
            return UNKNOWN if self.site.language.dynamic else TRUTH
        if tokens[0] == idioms.negation or len(split_at(tokens, (*EQUALITIES, "instanceof"))) > 1:
            return TRUTH
        sides = split_at(tokens, ORDERINGS)
        if len(sides) > 1:  # more than two are type arguments, or a shift
            return TRUTH if len(sides) == 2 else UNKNOWN
        terms = split_at(tokens, ("+", *ARITHMETIC))
        if len(terms) > 1:
            return self._of_sum(tokens, terms)
        return self._of_chain(tokens)

    def _of_sum(self, tokens: Tokens, terms: list[Tokens]) -> str:
        types = {self.of(term) for term in terms if term}  # a sign has no term before it
        if TEXT in types and "+" in tokens:
            return TEXT
        return NUMBER if types == {NUMBER} else UNKNOWN

    def _of_chain(self, tokens: Tokens) -> str:
        """Such as `a.b(c).d[0]`."""
        first, *links = split_at(tokens, self.site.language.idioms.dots)
        current = self._of_first(first)
        if links and not current and len(first) == 1 and first[0] in self.names.members:
            current = first[0]  # a class, before one of its static members
        for link in links:
            if current.endswith(ARRAY) and link == ("length",):
                current = NUMBER
            else:
                current = self._of_member([current], link)
        return current

    def _of_first(self, link: Tokens) -> str:
        site, idioms = self.site, self.site.language.idioms
        if not link:
            return UNKNOWN
        word = link[0]
        if len(link) == 1 and (literal := self._of_literal(word)):
            return literal
        if link == (idioms.this,):
            return next((scope.name for scope in site.scopes if scope.is_class), UNKNOWN)
        if word == "new" and link[2:3] == ("(",):
            return type_written_as(link[1])
        if word in site.variables and link[1:2] != ("(",):
            return _after_indexes(type_written_as(site.variables[word]), link[1:])
        owners = [scope.name for scope in site.scopes if site.language.implicit_self or not scope.is_class]
        return self._of_member([*owners, word], link)  # the last, for a constructor

    def _of_literal(self, token: str) -> str:
        language = self.site.language
        if token in (language.idioms.true, language.idioms.false):
            return TRUTH
        if token == language.idioms.null:
            return NULL
        is_character = token[0] == "'" and not language.dynamic
        if token[0].isdigit() or is_character:
            return NUMBER
        return TEXT if is_string(token) and token[0] != "b" else UNKNOWN

    def _of_member(self, owners: list[str], link: Tokens) -> str:
        """The overloads of a method must agree."""
        if not link or owners == [UNKNOWN]:
            return UNKNOWN
        is_call = link[1:2] == ("(",)
        rest = link[closing(link, 1) + 1 :] if is_call else link[1:]
        lineage = self.names.with_supertypes(owners)
        types = set()
        for declaration in self.names.declarations_of(link[0]):
            if declaration.owner in lineage and is_call == (declaration.parameters is not None):
                types.add(type_written_as(declaration.type))
        return _after_indexes(types.pop(), rest) if len(types) == 1 else UNKNOWN


def _after_indexes(array: str, indexes: Tokens) -> str:
    """The type that is left when tokens such as `[i][j]` follow a value."""
    while indexes:
        if indexes[0] != "[" or not array.endswith(ARRAY):
            return UNKNOWN
        array = array.removesuffix(ARRAY)
        indexes = indexes[closing(indexes, 0) + 1 :]
    return array
