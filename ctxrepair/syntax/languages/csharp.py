from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxrepair.syntax.language import (
    EVERYTHING,
    Idioms,
    Import,
    Language,
    Parameter,
    dotted,
    field_text,
    import_of,
    text_of,
)
from ctxrepair.syntax.languages.preprocessor import without_conditionals

if TYPE_CHECKING:
    from tree_sitter import Node


def _imports(node: Node, _path: str) -> Iterator[Import]:
    if node.type != "using_directive":  # a namespace sees into those around it
        for outer in _with_outer_namespaces(field_text(node, "name"))[1:]:
            yield Import(EVERYTHING, outer, implied=True)
        return
    alias, name = field_text(node, "name"), text_of(node.named_children[-1])
    yield import_of(alias or EVERYTHING, name)
    if not alias:  # inside `namespace Shop`, `using Tax` may mean `Shop.Tax`
        for outer in _with_outer_namespaces(_namespace_around(node)):
            yield Import(EVERYTHING, dotted(outer, name), implied=True)


def _with_outer_namespaces(name: str) -> list[str]:
    """`A.B` gives itself and `A`."""
    parts = name.split(".") if name else []
    return [dotted(*parts[:end]) for end in range(len(parts), 0, -1)]


def _namespace_around(node: Node) -> str:
    names: list[str] = []
    outer = node.parent
    while outer:
        if outer.type.endswith("namespace_declaration"):
            names.insert(0, field_text(outer, "name"))
        outer = outer.parent
    return dotted(*names)


def _parameter(node: Node) -> Parameter | None:
    if node.type == "identifier":  # the grammar leaves the parts of `params T[] rest` loose in the list
        return Parameter(text_of(node), text_of(node.prev_named_sibling), variadic=True)
    if node.type != "parameter":
        return None
    # An extension method's first argument usually stands before the dot.
    optional = any(text_of(child) in ("=", "this") for child in node.children)
    return Parameter(field_text(node, "name"), field_text(node, "type"), optional)


_KEYWORDS = """
    as async await base bool break byte case catch char class continue default do double else false finally
    float for foreach if in int internal is lock long new null out private protected public readonly ref
    return short static string switch this throw true try using var void while
"""
_IDIOMS = Idioms(
    dots=(".", "?."),
    named_argument=":",
)

LANGUAGE = Language(
    name="csharp",
    grammar="tree_sitter_c_sharp.language",
    query="csharp.scm",
    simplify=without_conditionals,
    family="dotnet",
    modules=lambda _path, package: (package,),
    imports=_imports,
    parameter=_parameter,
    test_paths=r"\.\w*(Tests?|Specs)/|Tests?\.cs$",
    made_by=r"new ([\w.]+)",
    field_names=r"_[a-z]\w*",  # another part of a partial class may declare them
    super_names=("base",),
    transparent_types=("var", "ref", "readonly"),
    implicit_self=True,
    overloads=True,
    guesses_receivers=True,
    trailing_commas=("]", "}"),
    preprocessed=True,
    keywords=frozenset(_KEYWORDS.split()),
    idioms=_IDIOMS,
)
