"""The rows of one file that `graph` joins: what its code looks for, and what it offers to other code."""

from ctxrepair.index.receivers import Receivers
from ctxrepair.index.schema import (
    AliasTable,
    ArgumentTable,
    CallTable,
    ChoiceTable,
    MemberTable,
    ParameterTable,
    Row,
    ScopeTable,
    SuperTable,
    ValueTable,
)
from ctxrepair.index.types import element_type, is_type_variable, type_code
from ctxrepair.index.values import NO_VALUE, Value, Values
from ctxrepair.store.arrays import Arrays, hashed
from ctxrepair.syntax.language import Language, dotted
from ctxrepair.syntax.limits import check_time
from ctxrepair.syntax.outline import ANY_NUMBER, TYPED_ARGUMENTS, Call, Method, Outline, Scope

_SAY_NOTHING = ("", "void", "None", "any", "Any", "unknown")  # as types


def reference_columns(receivers: Receivers) -> Arrays:
    values = Values(receivers)
    columns = _call_columns(values) | _scope_columns(values) | _member_columns(values)
    columns |= _parameter_columns(receivers.outline)
    return columns | _value_columns(values)  # last, since the others add to the values


def name_key(language: Language, text: str) -> int:
    """Equal names in languages that cannot call each other get different keys."""
    return hashed(text) ^ hashed(language.family)


def _call_columns(values: Values) -> Arrays:
    outline = values.receivers.outline
    found = _receivers_of_calls(values, outline)
    calls: list[Row] = []
    arguments: list[Row] = []
    for number, method in enumerate(outline.methods):
        for call in method.calls:
            check_time()
            name, receiver = found[call]
            if not (values.all[receiver].keys or values.all[receiver].owner):
                continue
            for position, span in enumerate(call.argument_spans):
                argument = values.number(values.of_expression(method, span))
                if argument != NO_VALUE:
                    arguments.append({"call": len(calls), "position": position, "value": argument})
            calls.append(
                {
                    "method": number,
                    "receiver": receiver,
                    "name": name_key(values.language, name),
                    "arguments": call.argument_count,
                    "line": outline.parsed.line_at(call.offset),
                }
            )
    return CallTable.from_rows(calls) | ArgumentTable.from_rows(arguments)


def _receivers_of_calls(values: Values, outline: Outline) -> dict[Call, tuple[str, int]]:
    """Calls are taken in the order in which they end, so each can build on the results of earlier ones."""
    calls: list[tuple[Method, Call]] = []
    for method in outline.methods:
        calls += [(method, call) for call in method.calls]
    calls.sort(key=lambda pair: pair[1].span[1])
    found = {}
    for method, call in calls:
        check_time()
        found[call] = values.receiver_of(method, call)
    return found


def _scope_columns(values: Values) -> Arrays:
    receivers, language = values.receivers, values.language
    scopes, aliases, supers = [], [], []
    for number, scope in enumerate(receivers.outline.scopes):
        check_time()
        scopes.append(
            {
                "key": name_key(language, receivers.own_key(scope)),
                "qualified": name_key(language, dotted(receivers.modules[0], receivers.names[scope])),
                "name": hashed(scope.name),
                "is_class": scope.is_class,
                "structural": scope.structural,
                "type": type_code(scope.name),
            }
        )
        for alias in receivers.keys_of(scope):
            aliases.append({"scope": number, "key": name_key(language, alias)})
        for name, keys in zip(scope.supers, receivers.for_supers(scope), strict=False):
            supers.append({"scope": number, "value": values.number(Value(keys, type_code(name)))})
    return ScopeTable.from_rows(scopes) | AliasTable.from_rows(aliases) | SuperTable.from_rows(supers)


def _member_columns(values: Values) -> Arrays:
    outline, language = values.receivers.outline, values.language
    scope_numbers = {scope: number for number, scope in enumerate(outline.scopes)}
    rows = []

    def add(scope: Scope, name: str, written: str, fewest: int = 0, most: int = ANY_NUMBER) -> None:
        check_time()
        if written not in _SAY_NOTHING:
            rows.append(
                {
                    "scope": scope_numbers[scope],
                    "name": name_key(language, name),
                    "fewest": fewest,
                    "most": most,
                    "value": values.number(values.of_declared_type(written, scope)),
                    "generic": is_type_variable(written),
                }
            )

    for method in outline.methods:
        add(method.scope, f"{method.name}()", method.returns, method.fewest_arguments, method.most_arguments)
    written_methods = {(method.scope, method.name) for method in outline.methods}
    for scope in outline.scopes:
        for field in scope.fields.values():
            add(scope, field.name, field.type)
            for accessor in language.accessors(field.name):
                if (scope, accessor) not in written_methods:
                    add(scope, f"{accessor}()", field.type, most=0)
    return MemberTable.from_rows(rows)


def _parameter_columns(outline: Outline) -> Arrays:
    rows = []
    for number, method in enumerate(outline.methods if outline.parsed.language.overloads else ()):
        for first, parameter in enumerate(method.parameters[:TYPED_ARGUMENTS]):
            whole = type_code(parameter.type)
            spread, last = whole, first
            if parameter.variadic:
                spread, last = type_code(element_type(parameter.type)), TYPED_ARGUMENTS - 1
            for position in range(first, last + 1):
                rows.append({"method": number, "position": position, "type": whole, "spread": spread})
    return ParameterTable.from_rows(rows)


def _value_columns(values: Values) -> Arrays:
    rows, choices = [], []
    for value in values.all:
        member = name_key(values.language, value.member)
        rows.append(value._asdict() | {"choices": len(value.keys), "member": member})
        choices += [name_key(values.language, key) for key in value.keys]
    return ValueTable.from_rows(rows) | ChoiceTable.from_columns(key=choices)
