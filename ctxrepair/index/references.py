"""The rows of one file that `graph` joins: what its code looks for, and what it offers to other code."""

from typing import NamedTuple

from ctxrepair.index.imports.placement import TENTATIVE
from ctxrepair.index.keys import is_guess, name_key
from ctxrepair.index.members import member_columns
from ctxrepair.index.receivers import Receivers
from ctxrepair.index.schema import (
    AliasTable,
    ArgumentTable,
    CallTable,
    ChoiceTable,
    ForwardTable,
    ParameterTable,
    Row,
    ScopeTable,
    SuperTable,
    ValueTable,
)
from ctxrepair.index.types import element_type, type_code
from ctxrepair.index.values import NO_VALUE, Value, Values
from ctxrepair.store.arrays import Arrays, hashed
from ctxrepair.syntax.language import EVERYTHING, OWN_MODULE, Import, dotted
from ctxrepair.syntax.limits import check_time
from ctxrepair.syntax.outline import ANY_NUMBER, TYPED_ARGUMENTS, Call, Method, Outline


class Question(NamedTuple):
    """A row of the call table: a name to look for in a value."""

    asker: Method
    name: str
    receiver: int
    call: Call | None = None  # None for a reference that is no call


def questions_of_calls(values: Values) -> dict[Call, Question]:
    """Calls are taken in the order in which they end, so each can build on the results of earlier ones."""
    outline = values.receivers.outline
    calls: list[tuple[Method, Call]] = []
    for method in (*outline.methods, *outline.initializers.values()):
        calls += [(method, call) for call in method.calls]
    calls.sort(key=lambda pair: pair[1].span[1])
    questions = {}
    for method, call in calls:
        check_time()
        questions[call] = Question(method, *values.receiver_of(method, call), call)
    return questions


def questions_for_graph(values: Values) -> list[Question]:
    """The calls in methods, as far as anything is known of where to look."""
    by_call = questions_of_calls(values)
    questions = []
    for method in values.receivers.outline.methods:
        for call in method.calls:
            receiver = values.all[by_call[call].receiver]
            if receiver.keys or receiver.owner:
                questions.append(by_call[call])
    return questions


def reference_columns(values: Values, questions: list[Question]) -> Arrays:
    columns = _call_columns(values, questions) | _scope_columns(values) | member_columns(values)
    columns |= _parameter_columns(values.receivers.outline) | _forward_columns(values.receivers)
    return columns | _value_columns(values)  # last, since the others add to the values


def _call_columns(values: Values, questions: list[Question]) -> Arrays:
    outline = values.receivers.outline
    method_numbers = {method: number for number, method in enumerate(outline.methods)}
    calls: list[Row] = []
    arguments: list[Row] = []
    for asker, name, receiver, call in questions:
        check_time()
        for position, span in enumerate(call.argument_spans if call else ()):
            argument = values.number(values.of_expression(asker, span))
            if argument != NO_VALUE:
                arguments.append({"call": len(calls), "position": position, "value": argument})
        calls.append(
            {
                "method": method_numbers.get(asker, 0),
                "receiver": receiver,
                "name": name_key(values.language, name),
                "arguments": call.argument_count if call else ANY_NUMBER,
                "line": outline.parsed.line_at(call.offset) if call else 0,
            }
        )
    return CallTable.from_rows(calls) | ArgumentTable.from_rows(arguments)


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
                "abstract": scope.abstract,
                "type": type_code(scope.name),
            }
        )
        for alias in receivers.keys_of(scope):
            parent, _, name = alias.rpartition(".")
            aliases.append(
                {
                    "scope": number,
                    "key": name_key(language, alias),
                    "parent": name_key(language, parent),
                    "name": name_key(language, name),
                }
            )
        for name, keys in zip(scope.supers, receivers.for_supers(scope), strict=False):
            supers.append({"scope": number, "value": values.number(Value(keys, type_code(name)))})
    return ScopeTable.from_rows(scopes) | AliasTable.from_rows(aliases) | SuperTable.from_rows(supers)


def _forward_columns(receivers: Receivers) -> Arrays:
    language = receivers.language
    rows = []
    for export in receivers.outline.imported:
        check_time()
        for source in _sources_of(receivers, export) if export.exports else ():
            if export.local == EVERYTHING:
                from_module, from_name = source, ""
            else:
                from_module, _, from_name = source.rpartition(".")
            for module in receivers.modules:
                rows.append(
                    {
                        "key": name_key(language, module),
                        "name": name_key(language, export.local),
                        "from_key": name_key(language, from_module),
                        "from_name": name_key(language, from_name),
                        "everything": export.local == EVERYTHING,
                    }
                )
    return ForwardTable.from_rows(rows)


def _sources_of(receivers: Receivers, export: Import) -> list[str]:
    """The full names that a re-export may stand for."""
    if export.module == OWN_MODULE:
        if export.member not in receivers.imports:
            return [dotted(module, export.member) for module in receivers.modules]
        export = receivers.imports[export.member]
    modules = receivers.placement.candidates(export.module)
    return [dotted(module, export.member) for module in modules if not module.startswith(TENTATIVE)]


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
    rows: list[Row] = []
    keys: list[str] = []
    for value in values.all:
        member = name_key(values.language, value.member)
        rows.append(value._asdict() | {"choices": len(value.keys), "member": member})
        keys += value.keys
    choices = ChoiceTable.from_columns(
        key=[name_key(values.language, key) for key in keys], guess=list(map(is_guess, keys))
    )
    return ValueTable.from_rows(rows) | choices
