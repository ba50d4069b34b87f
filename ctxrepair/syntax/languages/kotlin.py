from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxrepair.syntax.language import (
    EVERYTHING,
    Idioms,
    Import,
    Language,
    Parameter,
    dotted,
    import_of,
    text_of,
)
from ctxrepair.syntax.languages import java

if TYPE_CHECKING:
    from tree_sitter import Node

# Line breaks between a class's name and its primary constructor, which the grammar takes for its end.
_BROKEN_HEADER = re.compile(
    rb"class \w++(?:<.{0,300}>)?"
    rb"(?:\s++(?:@\w++(?:\((?:[^()\n]|\([^()\n]*+\))*+\))?|public|internal|protected|private)){0,20}+"
    rb"\s++constructor\b"
)


def _modules(path: str, package: str) -> tuple[str, ...]:
    """To Java, the functions at the top of `Text.kt` belong to a class `TextKt`."""
    stem = path.rpartition("/")[2].partition(".")[0]
    return package, dotted(package, f"{stem[:1].upper()}{stem[1:]}Kt")


def _imports(node: Node, _path: str) -> Iterator[Import]:
    name, *alias = (text_of(child) for child in node.named_children if not child.is_extra)
    if any(child.type == "*" for child in node.children):
        yield import_of(EVERYTHING, name)
    elif alias:
        yield import_of(alias[0], name)
    else:
        yield import_of(name.rpartition(".")[2], name)


def _parameter(node: Node) -> Parameter | None:
    parts = [text_of(child) for child in node.named_children if child.type != "modifiers"]
    if node.type not in ("parameter", "class_parameter") or len(parts) < 2:
        return None
    optional = variadic = False
    # A function's parameter has its modifiers and its default beside it; a class's has them inside.
    for part in filter(None, (node.prev_sibling, *node.children, node.next_sibling)):
        if part.type == "=":
            optional = True
        elif part.type.endswith("modifiers") and "vararg" in text_of(part):
            variadic = True
    return Parameter(parts[0], f"{parts[1]}..." if variadic else parts[1], optional, variadic)


_KEYWORDS = """
    as break case catch class continue default do else false finally for fun if in is new null object
    override private return super suspend switch this throw true try val var when while
"""
_BUILTINS = """
    Any Array ArrayDeque ArrayList Boolean Byte ByteArray Char CharSequence Collection Comparable Comparator
    Deprecated Double Enum Error Exception Float Function HashMap HashSet Int IntArray Iterable Iterator
    Lazy LinkedHashMap List Long Map MutableList MutableMap MutableSet Nothing Number Pair Regex Result
    Sequence Set Short String StringBuilder Suppress Throwable Triple Unit also apply assert buildList
    buildString check checkNotNull error it lazy let listOf mapOf maxOf minOf print println repeat require
    requireNotNull run setOf use with
"""
_IDIOMS = Idioms(
    dots=(".", "?."),
    terminator="",
    present=("$ != null", "$.isNotEmpty()"),
    absent=("$ == null", "$.isEmpty()"),
    named_argument="=",
)

LANGUAGE = Language(
    name="kotlin",
    grammar="tree_sitter_kotlin.language",
    query="kotlin.scm",
    simplify=lambda code: _BROKEN_HEADER.sub(lambda header: header[0].replace(b"\n", b" "), code),
    ending=b"\n// )\n",  # after `@a` its scanner reads on to a line's end, and after `set(` to a bracket
    family=java.LANGUAGE.family,
    modules=_modules,
    imports=_imports,
    parameter=_parameter,
    test_paths=rf"{java.LANGUAGE.test_paths}|Tests?\.kt$",
    class_aliases=("Companion", "INSTANCE"),
    trailing_arguments=("annotated_lambda",),
    implicit_self=True,
    overloads=True,
    guesses_receivers=True,
    line_ends_matter=True,
    statement_starters=("+", "-", "*", "[", "++", "--", "::"),
    keywords=frozenset(_KEYWORDS.split()),
    builtins=frozenset(_BUILTINS.split()),
    idioms=_IDIOMS,
)
