from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxrepair.syntax.language import Idioms, Language, Parameter, text_of
from ctxrepair.syntax.languages.preprocessor import without_annotations, without_conditionals

if TYPE_CHECKING:
    from tree_sitter import Node


def _parameter(node: Node) -> Parameter | None:
    written = text_of(node).partition("=")[0].strip()
    if "parameter" not in node.type or node.type == "parameter_list" or written == "void":
        return None
    # The name sits inside the type, as in `char *names[]`.
    inner = node.child_by_field_name("declarator")
    while inner and inner.type != "identifier":
        inner = inner.child_by_field_name("declarator") or next(reversed(inner.named_children), None)
    name = text_of(inner)
    declared = re.sub(rf"\b{re.escape(name)}\b(?!.*\b{re.escape(name)}\b)", "", written) if name else written
    return Parameter(name or "_", declared.strip(), node.type.startswith("optional"), "variadic" in node.type)


_KEYWORDS = """
    break case char const continue default do double else false float for goto if int long NULL return short
    sizeof static struct switch true unsigned void while
"""
_IDIOMS = Idioms(
    dots=(".", "->"),
    null="NULL",
    present=("$", "$ != NULL"),
    absent=("!$", "$ == NULL"),
)

LANGUAGE = Language(
    name="c",
    grammar="tree_sitter_c.language",
    query="c_family.scm",
    more_queries=("c.scm",),
    simplify=lambda code: without_annotations(without_conditionals(code)),
    family="c",
    modules=lambda _path, _package: ("",),  # the linker has one list of names, tried after the file's own
    imports=lambda _node, _path: (),
    parameter=_parameter,
    test_paths=r"(^|/)(unittests?/|test[-_][^/]*$)|([-_](unit)?tests?|[a-z]Tests?)\.\w+$",
    self_names=(),
    super_names=(),
    transparent_types=("const", "volatile", "struct"),
    trailing_commas=("}",),
    preprocessed=True,
    keywords=frozenset(_KEYWORDS.split()),
    idioms=_IDIOMS,
)
