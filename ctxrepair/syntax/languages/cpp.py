from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ctxrepair.syntax.language import EVERYTHING, Idioms, Import, import_of, text_of
from ctxrepair.syntax.languages import c

if TYPE_CHECKING:
    from tree_sitter import Node


def _imports(node: Node, _path: str) -> Iterator[Import]:
    name = text_of(node.named_children[-1]).replace("::", ".").lstrip(".")
    whole = any(child.type == "namespace" for child in node.children)
    yield import_of(EVERYTHING if whole else name.rpartition(".")[2], name)


_KEYWORDS = """
    auto bool break case catch char class const continue default delete do double else false finally float
    for goto if int long new NULL nullptr return short sizeof static struct switch template this throw true
    try typename unsigned void while
"""
_IDIOMS = Idioms(
    dots=(".", "->"),
    null="nullptr",
    present=("$", "$ != nullptr", "!$.empty()"),
    absent=("!$", "$ == nullptr", "$.empty()"),
)

LANGUAGE = replace(
    c.LANGUAGE,
    name="cpp",
    grammar="tree_sitter_cpp.language",
    more_queries=("cpp.scm",),
    imports=_imports,
    made_by=r"(?:new |std::make_(?:unique|shared)<)([\w:]+)",
    field_names=r"[a-z]\w*_|m_\w+",  # they are declared in a header, out of the method's sight
    self_names=("this",),
    wrappers=("template_declaration",),
    transparent_types=(*c.LANGUAGE.transparent_types, "auto", "typename", "unique_ptr", "shared_ptr"),
    implicit_self=True,
    overloads=True,
    guesses_receivers=True,
    keywords=frozenset(_KEYWORDS.split()),
    idioms=_IDIOMS,
)
