"""The types of a file's variables and simple expressions, as far as that file spells them out."""

import re
from bisect import bisect_right

from ctxrepair.syntax.outline import Method, Outline, Variable
from ctxrepair.syntax.spelling import type_made_by

MOST_SHADOWED = 12  # earlier declarations of a name that are looked at, which keeps long methods linear
LONGEST_HEADING = 300  # bytes of a class in which its type variables are looked for

_TYPE_VARIABLE = re.compile(r"[A-Z]\d?|T[A-Z]\w*")
_CAST = re.compile(r"\(\(([\w.]+)(?:<.*>)?\) ?[\w.]+\)")
_PLAIN_CALL = re.compile(r"(?:\w+\.)?(\w+)\([^()]*\)")


class VariableTypes:
    """Types are given as they are written, and are empty when unknown."""

    def __init__(self, outline: Outline) -> None:
        self.language = outline.parsed.language
        self._code = outline.parsed.code
        self._returns = {method.name: method.returns for method in outline.methods}
        self._declarations: dict[Method, dict[str, list[Variable]]] = {}

    def find(self, method: Method, name: str, offset: int) -> Variable | None:
        """The local, field or top-level variable that a name means at some place in a method."""
        if variable := self._declared_in(method, name, offset):
            return variable
        for scope in method.scope.outwards():
            if scope.method:
                return self.find(scope.method, name, offset)
            if name in scope.fields and (self.language.implicit_self or not scope.parent):
                return scope.fields[name]
        return None

    def local(self, method: Method, name: str, offset: int) -> Variable | None:
        """Like `find`, but only in this method and those around it."""
        if variable := self._declared_in(method, name, offset):
            return variable
        for scope in method.scope.outwards():
            if scope.method:
                return self.local(scope.method, name, offset)
        return None

    def bound_of(self, method: Method, written: str) -> str:
        """`Node` for `T`, where the method or its class says `T extends Node`. Any other type is itself."""
        if not _TYPE_VARIABLE.fullmatch(written):
            return written
        headings = [(method.start, method.header_end)]
        for scope in method.scope.outwards():
            headings += [(start, min(end, start + LONGEST_HEADING)) for start, end in scope.spans[:1]]
        declaring = re.compile(rf"[<,]\s*{written}\b(?: extends ([A-Z][\w.]*)(?![\w\[]))?".encode())
        for start, end in headings:
            if match := declaring.search(self._code[start:end].partition(b"(")[0]):
                return match[1].decode() if match[1] else written
        return written

    def type_of_expression(self, expression: str) -> str:
        """Of a cast, a new object, or a call of one of the file's own methods."""
        if cast := _CAST.fullmatch(expression):
            return cast[1]
        if made := type_made_by(self.language, expression):
            return made
        call = _PLAIN_CALL.fullmatch(expression)
        receiver, dot, _ = expression.partition("(")[0].partition(".")
        if call and (not dot or receiver in self.language.self_names):
            return self._returns.get(call[1], "")
        return ""

    def _declared_in(self, method: Method, name: str, offset: int) -> Variable | None:
        """The last declaration before the offset that is still in scope, or an earlier one that says more."""
        declarations = self._declarations_in(method).get(name)
        if not declarations:
            return None
        count = bisect_right(declarations, offset, key=lambda variable: variable.offset)
        in_scope = []
        for variable in reversed(declarations[max(count - MOST_SHADOWED, 0) : count]):
            if variable.until is None or offset <= variable.until:
                in_scope.append(variable)
        if not in_scope:
            return declarations[0] if count > MOST_SHADOWED else None

        if not self.language.assigning_declares:  # several patterns may still match the one declaration
            in_scope = [variable for variable in in_scope if variable.offset == in_scope[0].offset]
        return max(
            in_scope,
            key=lambda variable: (bool(variable.type), _has_value_at(variable, offset), variable.whole_type),
        )

    def _declarations_in(self, method: Method) -> dict[str, list[Variable]]:
        """By name, in order."""
        if method not in self._declarations:
            by_name = self._declarations[method] = {}
            for variable in method.variables:
                by_name.setdefault(variable.name, []).append(variable)
        return self._declarations[method]


def _has_value_at(variable: Variable, offset: int) -> bool:
    """Not so within the very expression that it is given, as in `x = x.next()`."""
    return variable.value is not None and variable.value[1] <= offset
