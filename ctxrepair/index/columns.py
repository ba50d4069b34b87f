"""One file's outline as rows of the index's tables, which `schema` describes."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from ctxrepair.index.bags import BITS, bag_columns
from ctxrepair.index.identity import ANY_SIGNATURE, history_key
from ctxrepair.index.receivers import CONSTRUCTOR, Keys, Receivers
from ctxrepair.index.schema import (
    AliasTable,
    CallTable,
    ChoiceTable,
    MethodTable,
    ReceiverTable,
    ScopeTable,
    SuperTable,
)
from ctxrepair.repo.snapshot import why_unread
from ctxrepair.store.arrays import hashed
from ctxrepair.store.cache import Arrays
from ctxrepair.syntax.extract import outline_file
from ctxrepair.syntax.language import Language, dotted, plain_type
from ctxrepair.syntax.limits import check_time, time_limit
from ctxrepair.syntax.outline import ANY_NUMBER, TYPED_ARGUMENTS, Method, Outline
from ctxrepair.syntax.roles import says_generated
from ctxrepair.syntax.tokens import is_literal, is_name, tokenize, words
from ctxrepair.syntax.usage import fields_used
from ctxrepair.text import Unreadable

# Imports multiply the places to look for each type, and nested methods repeat their comments.
MOST_KEY_BYTES = 50_000_000
KEY_OVERHEAD = 150  # bytes that Python takes for a key beyond its characters
MOST_TERMS = 5_000_000  # 50,000 lines of code have about one million

_BRANCHES = frozenset(("if", "elif", "for", "while", "case", "catch", "except", "when", "match", "?"))
_LOGIC = frozenset(("&&", "||", "and", "or", "==", "!=", "<=", ">=", "is", "instanceof"))
_HIDDEN = frozenset(("private", "protected"))


def file_columns(language: Language, path: str, blob: str, content: bytes | None) -> Arrays:
    """A file that cannot be read gets no methods, and an entry that says why."""
    try:
        if content is None:
            raise Unreadable(why_unread(blob))
        with time_limit():
            return _columns(outline_file(language, path, content), path, blob, problem="")
    except Unreadable as error:
        return _columns(outline_file(language, path, b""), path, blob, problem=str(error))


def _columns(outline: Outline, path: str, blob: str, problem: str) -> Arrays:
    receivers = Receivers(outline, path)
    columns = _method_columns(outline, receivers) | _reference_columns(outline, receivers)
    columns["entry.byte"] = _bytes(f"{path}\0{blob}\0{receivers.modules[0]}\0{problem}\0")
    counts = {f"file.{name.partition('.')[0]}": np.array([len(rows)], "i4") for name, rows in columns.items()}
    return columns | counts | {"file.generated": np.array([says_generated(outline.parsed.code)])}


def _method_columns(outline: Outline, receivers: Receivers) -> Arrays:
    language = outline.parsed.language
    scope_numbers = {scope: number for number, scope in enumerate(outline.scopes)}
    rows, labels, terms = [], [], 0
    bags: dict[str, list[Sequence[str]]] = {bag: [] for bag in BITS}
    for method in outline.methods:
        check_time()
        tokens = tokenize(outline.code_of(method))
        for bag, texts in _bags_of(outline, method, tokens).items():
            bags[bag].append(texts)
            terms += len(texts)
        if terms > MOST_TERMS:
            raise Unreadable(f"has over {MOST_TERMS:,} words in its methods")
        scope = receivers.names[method.scope]
        signature = method.signature if language.overloads else ""
        separator = "#" if method.scope.is_class else "."
        labels.append(_bytes(f"{scope}\0{separator}\0{method.name}\0{signature}"))
        modifiers = tokens[: tokens.index(method.name)] if method.name in tokens else []
        rows.append(
            (
                method.line,
                method.end_line,
                scope_numbers[method.scope],
                hashed(method.name),
                _name_key(language, CONSTRUCTOR if method.is_constructor else method.name),
                ANY_SIGNATURE if _has_type_variable(method) else hashed(method.signature),
                _type_bytes(each.type for each in method.parameters[:TYPED_ARGUMENTS]),
                hashed(plain_type(method.returns)),
                hashed(dotted(receivers.modules[0], scope, method.name) + signature),
                history_key(receivers.path, method),
                method.fewest_arguments,
                method.most_arguments,
                language.overloads,
                method.is_constructor,
                method.is_test,
                not _HIDDEN.isdisjoint(modifiers) or (method.name[0] == "_" and method.name[-1] != "_"),
                "static" in modifiers or not method.scope.is_class,
                len(tokens),
                sum(map(_BRANCHES.__contains__, tokens)),
                sum(map(_LOGIC.__contains__, tokens)),
                len(labels[-1]),
            )
        )
    columns = MethodTable.from_rows(rows) | {"label.byte": np.concatenate([_bytes(""), *labels])}
    for bag, each_methods_texts in bags.items():
        columns |= bag_columns(bag, each_methods_texts)
    return columns


def _bags_of(outline: Outline, method: Method, tokens: list[str]) -> dict[str, Sequence[str]]:
    names = [token for token in tokens if is_name(token) or is_literal(token)]
    used, written = fields_used(outline.parsed.language, method, tokens)
    return {
        "words": list(chain.from_iterable(map(words, names))),
        "names": names,
        "phrases": tokens,
        "title": words(method.name),
        "comments": list(chain.from_iterable(map(words, outline.comments_of(method).split()))),
        "fields": used,
        "writes": written,
        "callees": [call.name for call in method.calls],
    }


def _reference_columns(outline: Outline, receivers: Receivers) -> Arrays:
    language = outline.parsed.language
    numbers: dict[Keys, int] = {}  # each distinct list of keys is stored once, as a "receiver"
    key_bytes = 0

    def number_of(keys: Keys) -> int:
        nonlocal key_bytes
        if keys not in numbers:
            numbers[keys] = len(numbers)
            key_bytes += sum(map(len, keys)) + KEY_OVERHEAD * len(keys)
            if key_bytes > MOST_KEY_BYTES:
                raise Unreadable("has too many imports and types to follow its calls")
        return numbers[keys]

    def key(text: str) -> int:
        return _name_key(language, text)

    calls = []
    for position, method in enumerate(outline.methods):
        for call in method.calls:
            check_time()
            name, keys = receivers.for_call(method, call)
            if keys:
                count = ANY_NUMBER if call.arguments is None else min(call.arguments, ANY_NUMBER)
                receiver = number_of(keys)
                types = _type_bytes(
                    receivers.type_of_argument(method, each, call.offset) for each in call.values
                )
                calls.append(
                    (position, receiver, key(name), count, types, outline.parsed.line_at(call.offset))
                )

    scopes, aliases, supers = [], [], []
    for position, scope in enumerate(outline.scopes):
        check_time()
        qualified = dotted(receivers.modules[0], receivers.names[scope])
        scopes.append((key(receivers.own_key(scope)), key(qualified), hashed(scope.name), scope.is_class))
        aliases += [(position, key(alias)) for alias in receivers.keys_of(scope)]
        supers += [(position, number_of(keys)) for keys in receivers.for_supers(scope)]

    return (
        CallTable.from_rows(calls)
        | ScopeTable.from_rows(scopes)
        | AliasTable.from_rows(aliases)
        | SuperTable.from_rows(supers)
        | ReceiverTable.from_rows([(len(keys),) for keys in numbers])
        | ChoiceTable.from_rows([(key(text),) for keys in numbers for text in keys])
    )


def _name_key(language: Language, text: str) -> int:
    return hashed(text) ^ hashed(language.family)


def _type_bytes(types: Iterable[str]) -> int:
    """A byte for each of a few types, and 0 for an unknown one: enough to tell overloads apart."""
    return int.from_bytes(
        bytes(1 + hashed(plain_type(each)) % 255 if each else 0 for each in types), "little"
    )


def _has_type_variable(method: Method) -> bool:
    """An override may put any type where `T` stands."""
    types = (parameter.type.rstrip("[].") for parameter in method.parameters)
    return any(name.isupper() and len(name) <= 2 for name in types)


def _bytes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(errors="surrogateescape"), np.uint8)
