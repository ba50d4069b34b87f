"""The rows that say what type each of a file's fields has, and what each of its methods gives."""

from ctxrepair.index.keys import name_key
from ctxrepair.index.schema import MemberTable, Row
from ctxrepair.index.types import function_type, is_type_variable
from ctxrepair.index.values import NO_VALUE, Value, Values
from ctxrepair.store.arrays import Arrays
from ctxrepair.syntax.language import PARAMETER
from ctxrepair.syntax.limits import check_time
from ctxrepair.syntax.outline import ANY_NUMBER, Method, Scope, Span, Variable

_SAY_NOTHING = ("void", "None", "any", "Any", "unknown")  # as types
_ANY_ARITY = (0, ANY_NUMBER)


def member_columns(values: Values) -> Arrays:
    outline = values.receivers.outline
    members = _Members(values)
    for method in outline.methods:
        members.add_method(method)
    for scope in outline.scopes:
        members.add_signature(scope, "", scope.aliased)
        for field in scope.fields.values():
            members.add_field(scope, field)
    return MemberTable.from_rows(members.rows)


class _Members:
    def __init__(self, values: Values) -> None:
        self.rows: list[Row] = []
        self._values = values
        self._language = values.language
        self._outline = values.receivers.outline
        self._scope_numbers = {scope: number for number, scope in enumerate(self._outline.scopes)}
        self._methods = {(method.scope, method.name) for method in self._outline.methods}

    def add_method(self, method: Method) -> None:
        code, scope = self._outline.parsed.code, method.scope
        if not method.returns and method.result and code.startswith(b"{", method.result[0]) and method.nested:
            result = self._values.of_object_made_in(method)
        else:
            result = self._value(scope, method.returns, method.result)
        self._add(
            scope, method.name, result, method.returns, (method.fewest_arguments, method.most_arguments)
        )
        if self._language.is_getter(code[method.start : method.header_end]):
            self._add(scope, method.name, result, method.returns)
        if method.is_abstract and self._language.expected_type:
            self._add_parameters(scope, method.name, [parameter.type for parameter in method.parameters])

    def add_field(self, scope: Scope, field: Variable) -> None:
        content = self._value(scope, field.type, None if field.part else field.value)
        self._add(scope, field.name, content, field.type)
        self.add_signature(scope, field.name, field.type)
        for accessor in self._language.accessors(field.name):
            if (scope, accessor) not in self._methods:
                self._add(scope, accessor, content, field.type, (0, 0))

    def add_signature(self, scope: Scope, name: str, written: str) -> None:
        """For a type that is a function's."""
        if signature := function_type(written):
            parameters, result = signature
            self._add(scope, name, self._value(scope, result), result, _ANY_ARITY)
            self._add_parameters(scope, name, parameters)

    def _add_parameters(self, scope: Scope, name: str, types: list[str]) -> None:
        for position, written in enumerate(types):
            self._add(scope, f"{name}{PARAMETER}{position}", self._value(scope, written), written)

    def _value(self, scope: Scope, written: str, expression: Span | None = None) -> Value:
        """By the declared type, or else by the expression that gives it."""
        if written:
            return Value() if written in _SAY_NOTHING else self._values.of_declared_type(written, scope)
        if not expression:
            return Value()
        method = self._outline.method_around(expression[0]) or self._outline.initializer(scope)
        return self._values.of_expression(method, expression)

    def _add(
        self, scope: Scope, name: str, value: Value, written: str, arity: tuple[int, int] | None = None
    ) -> None:
        """A member with an arity is called, and one without is read."""
        check_time()
        if (number := self._values.number(value)) != NO_VALUE:
            fewest, most = arity or _ANY_ARITY
            self.rows.append(
                {
                    "scope": self._scope_numbers[scope],
                    "name": name_key(self._language, name),
                    "called": arity is not None,
                    "fewest": fewest,
                    "most": most,
                    "value": number,
                    "generic": is_type_variable(written),
                }
            )
