from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxrepair.syntax.language import (
    EVERYTHING,
    Idioms,
    Import,
    Language,
    Parameter,
    field_text,
    import_of,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node


def _imports(node: Node, _path: str) -> Iterator[Import]:
    parts = {child.type: child for child in node.named_children}
    name = "".join(text_of(parts.get("scoped_identifier") or parts.get("identifier")).split())
    yield import_of(EVERYTHING if "asterisk" in parts else name.rpartition(".")[2], name)


def _parameter(node: Node) -> Parameter | None:
    if node.type == "formal_parameter":
        return Parameter(field_text(node, "name"), field_text(node, "type") + field_text(node, "dimensions"))
    if node.type == "spread_parameter":
        element, *_, declarator = (child for child in node.children if child.type != "modifiers")
        return Parameter(field_text(declarator, "name"), f"{text_of(element)}...", variadic=True)
    return None


_KEYWORDS = """
    abstract assert boolean break byte case catch char class continue default do double else extends false
    final finally float for if implements import instanceof int long new null private protected public
    return short static super switch synchronized this throw throws true try void volatile while
"""
_BUILTINS = """
    AssertionError ArithmeticException ArrayIndexOutOfBoundsException Appendable AutoCloseable Boolean Byte
    CharSequence Character Class ClassCastException ClassLoader ClassNotFoundException
    CloneNotSupportedException Cloneable Comparable Deprecated Double Enum Error Exception Float
    FunctionalInterface IllegalAccessException IllegalArgumentException IllegalStateException
    IndexOutOfBoundsException InstantiationException Integer InterruptedException Iterable Long Math Module
    NoSuchFieldException NoSuchMethodException NullPointerException Number NumberFormatException Object
    Override Package Process ProcessBuilder Readable Record Runnable Runtime RuntimeException SafeVarargs
    SecurityException Short StackTraceElement String StringBuffer StringBuilder SuppressWarnings System
    Thread ThreadLocal Throwable UnsupportedOperationException Void
"""
_IDIOMS = Idioms(
    present=("$ != null", "!$.isEmpty()"),
    absent=("$ == null", "$.isEmpty()"),
)

LANGUAGE = Language(
    name="java",
    grammar="tree_sitter_java.language",
    query="java.scm",
    family="jvm",
    modules=lambda _path, package: (package,),
    imports=_imports,
    parameter=_parameter,
    test_paths=r"(^|/)src/(it|test\w+|\w+Test)/|(Tests?|TestCase|[a-z]IT)\.java$",
    transparent_types=("var",),
    accessors=lambda field: (field, f"get{field[:1].upper()}{field[1:]}"),  # a record's, and Lombok's
    implicit_self=True,
    overloads=True,
    trailing_commas=("}",),
    keywords=frozenset(_KEYWORDS.split()),
    builtins=frozenset(_BUILTINS.split()),
    idioms=_IDIOMS,
)
