"""Whether each value in some code has the type that its place asks for."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto

from ctxrepair.fix.members.edits.context.brackets import brackets_in
from ctxrepair.fix.members.edits.context.calls import KnownCalls, checkable_signatures
from ctxrepair.fix.members.edits.context.operands import closing, split_at, without_parentheses
from ctxrepair.fix.members.edits.context.types import (
    ARITHMETIC,
    ARRAY,
    BASIC,
    EQUALITIES,
    NULL,
    NUMBER,
    ORDERINGS,
    TOO_INTRICATE,
    TRUTH,
    VOID,
    KnownTypes,
    type_written_as,
)
from ctxrepair.syntax.lexer import BREAK, Tokens
from ctxrepair.syntax.sequences import is_balanced, lines_of

_TESTING_KEYWORDS = ("if", "while")
_STARTS_FUNCTION = frozenset(("->", "=>", "lambda", "func", "fun", "function", "delegate", "|"))


class Fit(Enum):
    RIGHT = auto()
    UNKNOWN = auto()
    DOUBTFUL = auto()  # two classes that are not known to be related, or a null for a basic type
    WRONG = auto()


class TypeFit:
    def __init__(self, types: KnownTypes, calls: KnownCalls) -> None:
        self.site = types.site
        self.types = types
        self.calls = calls
        self._known: dict[Tokens, Counter[Fit]] = {}

        # Within a function that has no name, `return` does not leave the method.
        method, above = self.site.method, self.site.method_above
        body_above = above[above.index("{") :] if "{" in above and not self.site.language.indented else above
        self.is_in_method_itself = _STARTS_FUNCTION.isdisjoint(body_above)
        self.result = type_written_as(method.returns) if method and self.is_in_method_itself else ""

    def of(self, code: Tokens) -> Counter[Fit]:
        """How many of its values fit in each way."""
        if code not in self._known:
            fits = Counter(self._of_calls(code))
            for line in lines_of(code):
                fits.update(self._of_statement(line[1:]))
            self._known[code] = fits
        return self._known[code]

    def between(self, wanted: str, given: str) -> Fit:
        if not wanted or not given or ARRAY in (wanted, given):
            return Fit.UNKNOWN
        if given == VOID and wanted != VOID:
            return Fit.WRONG
        if wanted in self.types.names.with_supertypes([given]):
            return Fit.RIGHT
        if NULL in (wanted, given):
            return Fit.DOUBTFUL if {wanted, given} & {NUMBER, TRUTH} else Fit.UNKNOWN
        if wanted in BASIC and given in BASIC:
            return Fit.WRONG
        if self.site.language.name == "java":  # elsewhere a class's name may be an alias of a basic type
            is_own_class = wanted in self.types.names.members
            if wanted in BASIC or (given in BASIC and is_own_class):
                return Fit.WRONG
        return Fit.DOUBTFUL

    def _of_statement(self, code: Tokens) -> Iterator[Fit]:
        while code[:1] in (("}",), ("else",)):
            code = code[1:]
        if len(code) > 2 and code[0] in _TESTING_KEYWORDS:
            if self.site.language.idioms.guard[0].startswith("if ("):
                yield from self._of_value(TRUTH, code[1 : closing(code, 1) + 1])
            elif code[-1] in ("{", ":") and ";" not in code:
                yield from self._of_value(TRUTH, code[1:-1])
            return

        terminator = self.site.language.idioms.terminator
        if terminator and code[-1:] != (terminator,):
            return  # the statement goes on
        code = code[:-1] if terminator else code
        if code[:1] == ("return",):
            yield from self._of_value(self.result, code[1:])
        elif len(sides := split_at(code, ("=",))) == 2:
            yield from self._of_value(self._type_of_target(sides[0]), sides[1])

    def _type_of_target(self, target: Tokens) -> str:
        is_declaration = len(target) == 2 and self.site.is_name(target[1])
        return type_written_as(target[0]) if is_declaration else self.types.of(target)

    def _of_value(self, wanted: str, value: Tokens) -> Iterator[Fit]:
        """The value's own fit, and that of its operands."""
        value = without_parentheses(value)
        if not value or not is_balanced(value) or len(split_at(value, TOO_INTRICATE)) > 1:
            return
        yield self.between(wanted, self.types.of(value))

        idioms = self.site.language.idioms
        if len(operands := split_at(value, (idioms.conjunction, idioms.disjunction))) > 1:
            for operand in operands:
                yield from self._of_value(TRUTH, operand)
        elif len(operands := split_at(value, EQUALITIES)) == 2:
            left, right = map(self.types.of, operands)
            yield min(self.between(left, right), self.between(right, left), key=lambda fit: fit.value)
        elif value[0] == idioms.negation:
            yield from self._of_value(TRUTH, value[1:])
        elif self.site.language.name == "java":  # elsewhere a class can have operators of its own
            yield from self._of_arithmetic(value)

    def _of_arithmetic(self, value: Tokens) -> Iterator[Fit]:
        operands = split_at(value, ORDERINGS)
        if len(operands) == 1 and "+" not in value:
            operands = split_at(value, ARITHMETIC)
        if len(operands) == 2:
            for operand in operands:
                yield from self._of_value(NUMBER, operand)

    def _of_calls(self, code: Tokens) -> Iterator[Fit]:
        """For each call, the fits of its arguments to the signature that they suit best."""
        tokens = (BREAK, BREAK, *code)
        for bracket in brackets_in(tokens, self.site.language.keywords):
            arguments = bracket.item_tokens(tokens)
            if not bracket.callee or not arguments or any(map(self.calls.label, arguments)):
                continue
            signatures = checkable_signatures(self.calls.sure_callees(tokens, bracket), arguments)
            ways = []
            for parameters in self.calls.fitting(signatures, arguments):
                fits: list[Fit] = []
                for parameter, argument in zip(parameters, arguments, strict=False):
                    wanted = "" if parameter.variadic else type_written_as(parameter.type)
                    fits += self._of_value(wanted, argument)
                ways.append(fits)
            yield from min(ways, key=lambda way: (way.count(Fit.WRONG), way.count(Fit.DOUBTFUL)), default=[])
