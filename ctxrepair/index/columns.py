"""One file's outline as rows of the index's tables, which `schema` describes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from ctxrepair.index.bags import BITS, bag_columns
from ctxrepair.index.identity import ANY_SIGNATURE, history_key
from ctxrepair.index.receivers import CONSTRUCTOR, Keys, Receivers
from ctxrepair.index.schema import (
    AliasTable,
    CallTable,
    ChoiceTable,
    Label,
    MethodTable,
    ReceiverTable,
    Row,
    ScopeTable,
    SuperTable,
)
from ctxrepair.repo.snapshot import why_unread
from ctxrepair.store.arrays import Arrays, hashed
from ctxrepair.syntax.extract import outline_file
from ctxrepair.syntax.language import Language, dotted, plain_type
from ctxrepair.syntax.lexer import is_literal, is_word, tokenize
from ctxrepair.syntax.limits import check_time, time_limit
from ctxrepair.syntax.outline import ANY_NUMBER, TYPED_ARGUMENTS, Call, Method, Outline
from ctxrepair.syntax.roles import says_generated
from ctxrepair.syntax.usage import fields_used
from ctxrepair.syntax.words import words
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
    columns = _method_columns(outline, receivers) | _ReferenceRows(outline, receivers).columns()
    columns["entry.byte"] = _bytes(f"{path}\0{blob}\0{receivers.modules[0]}\0{problem}\0")
    for name, rows in list(columns.items()):
        table = name.partition(".")[0]
        columns[f"file.{table}"] = np.array([len(rows)], "i4")
    columns["file.generated"] = np.array([says_generated(outline.parsed.code)])
    return columns


def _method_columns(outline: Outline, receivers: Receivers) -> Arrays:
    scope_numbers = {scope: number for number, scope in enumerate(outline.scopes)}
    rows = []
    labels = bytearray()
    bags: dict[str, list[Sequence[str]]] = {bag: [] for bag in BITS}
    term_count = 0
    for method in outline.methods:
        check_time()
        tokens = tokenize(outline.parsed.language, outline.code_of(method))
        for bag, texts in _bags_of(outline, method, tokens).items():
            bags[bag].append(texts)
            term_count += len(texts)
        if term_count > MOST_TERMS:
            raise Unreadable(f"has over {MOST_TERMS:,} words in its methods")
        label = _label(receivers, method)
        label_bytes = "\0".join(label).encode(errors="surrogateescape")
        labels += label_bytes
        row = _identity_cells(receivers, method, label) | _trait_cells(method, tokens)
        rows.append(row | {"scope": scope_numbers[method.scope], "label": len(label_bytes)})

    columns = MethodTable.from_rows(rows)
    columns["label.byte"] = np.frombuffer(labels, np.uint8)
    for bag, texts_by_method in bags.items():
        columns |= bag_columns(bag, texts_by_method)
    return columns


def _label(receivers: Receivers, method: Method) -> Label:
    separator = "#" if method.scope.is_class else "."
    signature = method.signature if receivers.language.overloads else ""
    return Label(receivers.names[method.scope], separator, method.name, signature)


def _identity_cells(receivers: Receivers, method: Method, label: Label) -> Row:
    """What calls, overrides and history know a method by."""
    language = receivers.language
    return {
        "name": hashed(method.name),
        "lookup": _name_key(language, CONSTRUCTOR if method.is_constructor else method.name),
        "signature": ANY_SIGNATURE if _has_type_variable(method) else hashed(method.signature),
        "types": _type_bytes(parameter.type for parameter in method.parameters[:TYPED_ARGUMENTS]),
        "returns": hashed(plain_type(method.returns)),
        "symbol": hashed(dotted(receivers.modules[0], label.scope, method.name) + label.signature),
        "history": history_key(receivers.path, method),
        "fewest": method.fewest_arguments,
        "most": method.most_arguments,
        "overloadable": language.overloads,
    }


def _trait_cells(method: Method, tokens: list[str]) -> Row:
    """Where a method is, of what kind and how large."""
    modifiers = tokens[: tokens.index(method.name)] if method.name in tokens else []
    has_private_name = method.name.startswith("_") and not method.name.endswith("_")
    return {
        "line": method.line,
        "end_line": method.end_line,
        "constructor": method.is_constructor,
        "test": method.is_test,
        "hidden": has_private_name or not _HIDDEN.isdisjoint(modifiers),
        "static": "static" in modifiers or not method.scope.is_class,
        "tokens": len(tokens),
        "branches": sum(map(_BRANCHES.__contains__, tokens)),
        "logic": sum(map(_LOGIC.__contains__, tokens)),
    }


@lru_cache(maxsize=50_000)  # it is asked of every token, and a look-up is quicker than a call
def _is_name_or_literal(token: str) -> bool:
    return is_word(token) or is_literal(token)


def _bags_of(outline: Outline, method: Method, tokens: list[str]) -> dict[str, Sequence[str]]:
    names = list(filter(_is_name_or_literal, tokens))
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


class _ReferenceRows:
    """The rows that `graph` joins: what each call and class looks for, and what each scope answers to."""

    def __init__(self, outline: Outline, receivers: Receivers) -> None:
        self.outline = outline
        self.receivers = receivers
        self._receiver_numbers: dict[Keys, int] = {}  # each distinct list of keys is stored once
        self._key_bytes = 0

    def columns(self) -> Arrays:
        # The receivers come last, since calls and superclasses add to them.
        return self._call_columns() | self._scope_columns() | self._receiver_columns()

    def _call_columns(self) -> Arrays:
        rows = []
        for number, method in enumerate(self.outline.methods):
            for call in method.calls:
                check_time()
                name, keys = self.receivers.for_call(method, call)
                if keys:
                    rows.append(self._call_row(method, call, name, keys) | {"method": number})
        return CallTable.from_rows(rows)

    def _call_row(self, method: Method, call: Call, name: str, keys: Keys) -> Row:
        variables = self.receivers.variables
        types = [variables.type_of_argument(method, value, call.offset) for value in call.values]
        return {
            "receiver": self._receiver_number(keys),
            "name": self._key(name),
            "arguments": ANY_NUMBER if call.arguments is None else min(call.arguments, ANY_NUMBER),
            "types": _type_bytes(types),
            "line": self.outline.parsed.line_at(call.offset),
        }

    def _scope_columns(self) -> Arrays:
        receivers = self.receivers
        scopes, aliases, supers = [], [], []
        for number, scope in enumerate(self.outline.scopes):
            check_time()
            scopes.append(
                {
                    "key": self._key(receivers.own_key(scope)),
                    "qualified": self._key(dotted(receivers.modules[0], receivers.names[scope])),
                    "name": hashed(scope.name),
                    "is_class": scope.is_class,
                }
            )
            for alias in receivers.keys_of(scope):
                aliases.append({"scope": number, "key": self._key(alias)})
            for keys in receivers.for_supers(scope):
                supers.append({"scope": number, "receiver": self._receiver_number(keys)})
        return ScopeTable.from_rows(scopes) | AliasTable.from_rows(aliases) | SuperTable.from_rows(supers)

    def _receiver_columns(self) -> Arrays:
        sizes = [len(keys) for keys in self._receiver_numbers]
        choices = list(map(self._key, chain.from_iterable(self._receiver_numbers)))
        return ReceiverTable.from_columns(choices=sizes) | ChoiceTable.from_columns(key=choices)

    def _receiver_number(self, keys: Keys) -> int:
        if keys not in self._receiver_numbers:
            self._receiver_numbers[keys] = len(self._receiver_numbers)
            self._key_bytes += sum(map(len, keys)) + KEY_OVERHEAD * len(keys)
            if self._key_bytes > MOST_KEY_BYTES:
                raise Unreadable("has too many imports and types to follow its calls")
        return self._receiver_numbers[keys]

    def _key(self, text: str) -> int:
        return _name_key(self.receivers.language, text)


def _name_key(language: Language, text: str) -> int:
    """Equal names in languages that cannot call each other get different keys."""
    return hashed(text) ^ hashed(language.family)


def _type_bytes(types: Iterable[str]) -> int:
    """A byte for each of a few types, and 0 for an unknown one: enough to tell overloads apart."""
    packed = 0
    for position, written in enumerate(types):
        if written:
            packed |= (1 + hashed(plain_type(written)) % 255) << (8 * position)
    return packed


def _has_type_variable(method: Method) -> bool:
    """An override may put any type where `T` stands."""
    types = (parameter.type.rstrip("[].") for parameter in method.parameters)
    return any(name.isupper() and len(name) <= 2 for name in types)


def _bytes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(errors="surrogateescape"), np.uint8)
