"""One file's outline as rows of the index's tables, which `schema` describes."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from ctxrepair.index.bags import BITS, bag_columns
from ctxrepair.index.identity import ANY_SIGNATURE, history_key
from ctxrepair.index.imports.placement import Placement
from ctxrepair.index.keys import name_key
from ctxrepair.index.receivers import CONSTRUCTOR, Receivers
from ctxrepair.index.references import questions_for_graph, reference_columns
from ctxrepair.index.schema import (
    DeclarationTable,
    Entry,
    Label,
    MethodTable,
    Row,
)
from ctxrepair.index.values import Values
from ctxrepair.repo.snapshot import why_unread
from ctxrepair.store.arrays import Arrays, hashed
from ctxrepair.syntax.extract import outline_file
from ctxrepair.syntax.language import Language, dotted, plain_type
from ctxrepair.syntax.lexer import is_literal, is_word, tokenize
from ctxrepair.syntax.limits import check_time, time_limit
from ctxrepair.syntax.outline import DeclarationKind, Method, Outline, fewest_arguments, most_arguments
from ctxrepair.syntax.roles import says_generated
from ctxrepair.syntax.sections import first_unread_line
from ctxrepair.syntax.usage import fields_used
from ctxrepair.syntax.words import words
from ctxrepair.text import Unreadable

# Imports multiply the places to look for each type, and nested methods repeat their comments.
MOST_TERMS = 5_000_000  # 50,000 lines of code have about one million

_BRANCHES = frozenset(("if", "elif", "for", "while", "case", "catch", "except", "when", "match", "?"))
_LOGIC = frozenset(("&&", "||", "and", "or", "==", "!=", "<=", ">=", "is", "instanceof"))
_HIDDEN = frozenset(("private", "protected"))


def file_columns(language: Language, entry: Entry, placement: Placement, content: bytes | None) -> Arrays:
    """A file that cannot be read gets no methods, and an entry that says why."""
    try:
        if content is None:
            raise Unreadable(why_unread(entry.blob))
        with time_limit():
            return _columns(outline_file(language, entry.path, content), entry, placement)
    except Unreadable as error:
        empty = outline_file(language, entry.path, b"")
        return _columns(empty, entry._replace(problem=str(error)), placement)


def _columns(outline: Outline, entry: Entry, placement: Placement) -> Arrays:
    values = Values(Receivers(outline, entry.path, placement))
    references = reference_columns(values, questions_for_graph(values))
    return structure_columns(values.receivers, entry, references, with_words=True)


def structure_columns(receivers: Receivers, entry: Entry, references: Arrays, with_words: bool) -> Arrays:
    """All of a file's rows, given those of its references. Words take half the time, and link nothing."""
    outline = receivers.outline
    columns = _method_columns(outline, receivers, with_words) | _declaration_columns(receivers) | references
    entry = entry._replace(module=receivers.modules[0])
    columns["entry.byte"] = _bytes("".join(f"{field}\0" for field in entry))
    for name, rows in list(columns.items()):
        table = name.partition(".")[0]
        columns[f"file.{table}"] = np.array([len(rows)], "i4")
    columns["file.generated"] = np.array([says_generated(outline.parsed.code)])
    columns["file.unread_line"] = np.array([first_unread_line(outline.parsed)], "i4")
    return columns


def _declaration_columns(receivers: Receivers) -> Arrays:
    scope_numbers = {scope: number for number, scope in enumerate(receivers.outline.scopes)}
    rows = []
    labels = bytearray()
    for declared in receivers.outline.declarations:
        check_time()
        is_member = declared.scope.is_class and declared.kind != DeclarationKind.TYPE
        label = Label(receivers.names[declared.scope], "#" if is_member else ".", declared.name, "")
        label_bytes = "\0".join(label).encode(errors="surrogateescape")
        labels += label_bytes
        rows.append(
            {
                "line": declared.line,
                "end_line": declared.end_line,
                "scope": scope_numbers[declared.scope],
                "kind": declared.kind,
                "name": hashed(declared.name),
                "lookup": name_key(receivers.language, declared.name),
                "symbol": hashed(dotted(receivers.modules[0], label.scope, declared.name)),
                "fewest": fewest_arguments(declared.parameters),
                "most": most_arguments(declared.parameters),
                "label": len(label_bytes),
            }
        )
    return DeclarationTable.from_rows(rows) | {"declaration_label.byte": np.frombuffer(labels, np.uint8)}


def _method_columns(outline: Outline, receivers: Receivers, with_words: bool) -> Arrays:
    scope_numbers = {scope: number for number, scope in enumerate(outline.scopes)}
    rows = []
    labels = bytearray()
    bags: dict[str, list[Sequence[str]]] = {bag: [] for bag in BITS}
    term_count = 0
    for method in outline.methods:
        check_time()
        header = outline.parsed.code[method.start : method.header_end].decode(errors="replace")
        tokens = tokenize(outline.parsed.language, outline.code_of(method) if with_words else header)
        own_bags = _bags_of(outline, method, tokens) if with_words else dict.fromkeys(BITS, ())
        for bag, texts in own_bags.items():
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
        "lookup": name_key(language, CONSTRUCTOR if method.is_constructor else method.name),
        "signature": ANY_SIGNATURE if _has_type_variable(method) else hashed(method.signature),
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
        "abstract": method.is_abstract,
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


def _has_type_variable(method: Method) -> bool:
    """An override may put any type where `T` stands."""
    types = (parameter.type.rstrip("[].") for parameter in method.parameters)
    return any(name.isupper() and len(name) <= 2 for name in types)


def _bytes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(errors="surrogateescape"), np.uint8)
