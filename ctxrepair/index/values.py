"""What one file can say about the value of an expression.

Either it knows the type, or the value is a member of another value: `cart.first().price` is the field
`price` of the result of `first` of a Cart. Those members may be declared anywhere, so `graph` follows them.
"""

import re
from enum import IntEnum
from typing import NamedTuple

from ctxrepair.index.receivers import CONSTRUCTOR, Keys, Receivers
from ctxrepair.index.types import NULL, UNKNOWN, element_type, is_type_variable, type_code
from ctxrepair.syntax.outline import ANY_NUMBER, ELEMENT, Call, Method, Scope, Span
from ctxrepair.syntax.spelling import type_name
from ctxrepair.text import Unreadable

NO_VALUE = 0  # the number of the value of which nothing is known
LONGEST_CHAIN = 24  # members in a row; `graph` takes one round for each
LONGEST_TEXT = 120  # bytes of an expression that are read, around the calls in it
LONGEST_TYPE = 200  # characters; a longer one has no element worth following
MOST_KEY_BYTES = 50_000_000
KEY_OVERHEAD = 150  # bytes that Python takes for a key beyond its characters


class Fallback(IntEnum):
    """What a member is when the project does not declare it."""

    NOTHING = 0
    ELEMENT = 1  # of its owner, as in `list.get(0)`
    ELEMENT_OR_OWNER = 2  # as in `await x`
    OWNER = 3  # as in `list.filter(f)`


class Value(NamedTuple):
    keys: Keys = ()  # where its methods may be; for a member, only a second choice
    type: int = UNKNOWN  # see `types.type_code`
    element: int = NO_VALUE  # the value that it holds, if it is a container
    owner: int = NO_VALUE
    member: str = ""
    called: bool = False
    arguments: int = ANY_NUMBER
    fallback: Fallback = Fallback.NOTHING
    depth: int = 0  # how many owners it has in a row


# The standard libraries' ways to take something out of a container, and results that they agree on.
_ELEMENT_GETTER = re.compile(
    "get(First|Last|Value|OrDefault)?|orElse(Throw)?|next|pop|peek|poll|remove|at|front|back|unwrap|expect"
    "|[Ff]irst|[Ll]ast|Single|find|shift|findFirst|findAny"
)
_SAME_ELEMENTS = re.compile(
    "stream|filter|slice|concat|sort|sorted|reverse|distinct|values|iterator|iter|into_iter|iter_mut|clone"
    "|as_ref|as_mut|Where|ToList|ToArray"
)
_LIBRARY_RESULTS = {
    **dict.fromkeys(("toString", "substring", "trim", "getName", "getMessage", "format"), "String"),
    **dict.fromkeys(("size", "length", "hashCode", "indexOf", "intValue", "ordinal"), "int"),
    **dict.fromkeys(("equals", "isEmpty", "contains", "booleanValue"), "boolean"),
    "getClass": "Class",
    "charAt": "char",
}
_LITERALS = {
    r'".*': "String",
    r"'[^']*'": "char",
    r"-?\d[\d_]*|0[xX][\da-fA-F_]+|[\w.]+\.length|\d+ ?[-+*/][\d ()*/+-]+": "int",
    r"-?\d\w*[lL]": "long",
    r"-?\d[\d.]*[fF]": "float",
    r"-?\d[\d.]*[dD]?": "double",
    r"true|false|![\w.]+": "boolean",
    r"null|nullptr": NULL,
    r"[\w.\[\]]+\.class": "Class",
}
_LITERAL = re.compile("|".join(f"({pattern})" for pattern in _LITERALS), re.DOTALL)
_LITERAL_TYPES = list(_LITERALS.values())
_CAST = re.compile(r"\((?P<type>[A-Za-z][\w.]*(?:<[^()]*>)?(?:\[\])*)\) ?[\w(\"]")
_TRAILING_CAST = re.compile(r" as ([A-Z][\w.]*(?:<[^()]*>)?(?:\[\])?)$")
_DEFAULT = re.compile(r"\s*(\?\?|\|\||\?:|or\b)")
_NEW_ARRAY = re.compile(r"new ([\w.]+) ?\[")
_ARITHMETIC = re.compile(r" ?[-+*/%&|^] ?[\w(][\w .()*/%+-]*")
_CONCATENATION = re.compile(r'\s*\+[\w\s.()+]*"')
_NAMES = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_SUFFIX = re.compile(
    r"\s*(?:[?!]*(?:\.|->)\s*(?P<field>[\w$]+)|(?P<index>\[[^\[\]]*\])|(?P<unwrap>\?(?![?:]))|!+)"
)


class Values:
    """Numbers a file's distinct values."""

    def __init__(self, receivers: Receivers) -> None:
        self.receivers = receivers
        self.language = receivers.language
        self.code = receivers.outline.parsed.code
        self.all = [Value()]
        self._numbers = {Value(): NO_VALUE}
        self._key_bytes = 0
        self._typed: dict[str, Value] = {}
        self._results: dict[int, list[tuple[int, Value]]] = {}  # where calls start -> their ends and results
        self._assigned: dict[Span, Value] = {}  # by the place of the expression that a local was given
        self._nesting = 0  # of the expressions that are being read

    def number(self, value: Value) -> int:
        if (number := self._numbers.get(value)) is None:
            number = self._numbers[value] = len(self.all)
            self.all.append(value)
            self._key_bytes += sum(map(len, value.keys)) + KEY_OVERHEAD * len(value.keys)
            if self._key_bytes > MOST_KEY_BYTES:
                raise Unreadable("has too many imports and types to follow its calls")
        return number

    def of_type(self, written: str) -> Value:
        if written not in self._typed:
            element = element_type(written) if len(written) <= LONGEST_TYPE else ""
            keys = () if is_type_variable(written) else self.receivers.for_type(written)
            self._typed[written] = Value(
                keys, type_code(written), self.number(self.of_type(element)) if element else NO_VALUE
            )
        return self._typed[written]

    def of_declared_type(self, written: str, scope: Scope) -> Value:
        """Of a field or of a method's result, where a class may speak of itself."""
        if scope.is_class and type_name(self.language, written) in ("Self", "this"):
            return self.of_type(scope.name)
        return self.of_type(written)

    def of_object_made_in(self, method: Method) -> Value:
        """The members of an object that a function returns are the functions inside it."""
        return Value((self.receivers.key_inside(method),))

    def receiver_of(self, method: Method, call: Call) -> tuple[str, int]:
        """The name that a call looks for, and the value to look in. Inner calls must be asked for first."""
        name, keys = self.receivers.for_call(method, call)
        receiver = Value(keys)
        if call.receiver_span and name != CONSTRUCTOR:
            receiver = self._with_keys(self.of_expression(method, call.receiver_span), keys)
        results = self._results.setdefault(call.span[0], [])
        if not results or results[-1][0] != call.span[1]:  # `new Till()` is also a mention of a function
            results.append((call.span[1], self._result(call, name, receiver)))
        return name, self.number(receiver)

    def owner_of(self, method: Method, name: str, receiver: Span | None, offset: int) -> tuple[str, Value]:
        """Like `receiver_of`, for a name that is not called."""
        if not receiver:
            original, keys = self.receivers.for_bare_name(method, name)
            return original, Value(keys)
        written = self._text(*receiver)
        if self._text(receiver[1], offset).strip() == "::":
            return name, Value(self.receivers.for_member(method, name, f"{written}::", offset))
        keys = self.receivers.for_member(method, name, written, offset)
        return name, self._with_keys(self.of_expression(method, receiver), keys)

    def _with_keys(self, receiver: Value, keys: Keys) -> Value:
        if receiver.owner or not receiver.keys:
            return receiver._replace(keys=keys)
        return receiver._replace(keys=_joined(receiver.keys, keys))

    def of_expression(self, method: Method, span: Span) -> Value:
        if self._nesting >= LONGEST_CHAIN:  # brackets within brackets, or `b = a; c = b; ...`
            return Value()
        self._nesting += 1
        value = self._read_expression(method, *span)
        self._nesting -= 1
        return value

    def _read_expression(self, method: Method, start: int, end: int) -> Value:
        if cast := _TRAILING_CAST.search(self._text(max(start, end - LONGEST_TEXT), end)):
            return self.of_type(cast[1])
        for call_end, result in reversed(self._results.get(start, ())):
            if call_end <= end:
                return self._with_suffixes(result, self._text(call_end, end))
        text = self._text(start, end)
        if literal := _LITERAL.fullmatch(text):
            return self.of_type(_LITERAL_TYPES[(literal.lastindex or 1) - 1])
        if text.isidentifier():
            return self._of_names(method, text, start)
        if text.startswith("await "):
            awaited = self.of_expression(method, (start + len("await "), end))
            return self._member(awaited, "", Fallback.ELEMENT_OR_OWNER)
        if self.language.overloads and (cast := _CAST.match(text)):
            return self.of_type(cast["type"])
        if text.startswith("(") and (closing := _closing_bracket(self.code, start, end)):
            inner = self.of_expression(method, (start + 1, closing))
            return self._with_suffixes(inner, self._text(closing + 1, end))
        if array := _NEW_ARRAY.match(text):
            return self.of_type(f"{array[1]}[]")
        if names := _NAMES.match(text):
            return self._with_suffixes(self._of_names(method, names[0], start), text[names.end() :])
        return Value()

    def _result(self, call: Call, name: str, receiver: Value) -> Value:
        if name == CONSTRUCTOR:
            return self.of_type(call.name)._replace(keys=receiver.keys)
        result = self._member(receiver, name, _fallback_for(name), call)
        if name in _LIBRARY_RESULTS:
            return result._replace(type=type_code(_LIBRARY_RESULTS[name]))
        return result

    def _of_names(self, method: Method, names: str, offset: int) -> Value:
        """Of `a` or `a.b.c`."""
        if variable := self.receivers.variables.find(method, names, offset):
            if variable.value and variable.value[1] <= offset and not type_name(self.language, variable.type):
                return self._part_of(self._of_assigned(method, variable.value), variable.part)
            if variable.whole_type and not variable.type:
                return self._part_of(self.of_type(variable.whole_type), variable.part)
            return self.of_type(self.receivers.variables.bound_of(method, variable.type))
        keys = self.receivers.for_value(method, names, offset)
        owner_names, _, name = names.rpartition(".")
        if owner_names:
            return self._member(self._of_names(method, owner_names, offset), name)._replace(keys=keys)
        if name in self.language.self_names + self.language.super_names:
            owner = method.scope.nearest_class()
            return Value(keys, type_code(owner.name) if owner else UNKNOWN)
        # An inherited field, an imported variable, or else a class.
        original, around = self.receivers.for_bare_name(method, name)
        return self._member(Value(around), original)._replace(keys=keys)

    def _of_assigned(self, method: Method, span: Span) -> Value:
        if span not in self._assigned:
            self._assigned[span] = self.of_expression(method, span)
        return self._assigned[span]

    def _with_suffixes(self, value: Value, text: str) -> Value:
        """Follow `.field`, `[index]` and Rust's `?`, up to an operator."""
        position = 0
        while suffix := _SUFFIX.match(text, position):
            if suffix["unwrap"]:
                value = self._member(value, "", Fallback.ELEMENT_OR_OWNER)
            elif suffix["field"] and suffix["field"] != "await":
                value = self._member(value, suffix["field"])
            elif suffix["index"]:
                value = self._member(value, "", Fallback.ELEMENT)
            position = suffix.end()
        rest = text[position:]
        if (
            not rest or _ARITHMETIC.fullmatch(rest) or _DEFAULT.match(rest)
        ):  # the first operand gives the type
            return value
        return self.of_type("String") if _CONCATENATION.match(rest) else Value()

    def _part_of(self, whole: Value, part: str) -> Value:
        if part == ELEMENT:
            return self._member(whole, "", Fallback.ELEMENT)
        return self._member(whole, part) if part else whole

    def _member(
        self, owner: Value, name: str, fallback: Fallback = Fallback.NOTHING, call: Call | None = None
    ) -> Value:
        if not (owner.keys or owner.owner or owner.element) or owner.depth >= LONGEST_CHAIN:
            return Value()
        return Value(
            owner=self.number(owner),
            member=name,
            called=call is not None,
            arguments=call.argument_count if call else ANY_NUMBER,
            fallback=fallback,
            depth=owner.depth + 1,
        )

    def _text(self, start: int, end: int) -> str:
        """A longer text ends in a mark that no name or suffix holds."""
        text = self.code[start : min(end, start + LONGEST_TEXT)].decode(errors="replace")
        text = text.replace(".#", ".")  # JavaScript's private names
        return text if end - start <= LONGEST_TEXT else f"{text}…"


def _closing_bracket(code: bytes, start: int, end: int) -> int | None:
    """Of the round one at `start`. A long expression is taken to end with it."""
    if end - start > LONGEST_TEXT:
        return end - 1 if code[end - 1 : end] == b")" else None
    depth = 0
    for position in range(start, end):
        depth += (code[position] == ord("(")) - (code[position] == ord(")"))
        if not depth:
            return position
    return None


def _fallback_for(method_name: str) -> Fallback:
    if _ELEMENT_GETTER.fullmatch(method_name):
        return Fallback.ELEMENT
    return Fallback.OWNER if _SAME_ELEMENTS.fullmatch(method_name) else Fallback.NOTHING


def _joined(first: Keys, second: Keys) -> Keys:
    return first if first == second else tuple(dict.fromkeys(first + second))
