from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxrepair.syntax.language import Idioms, Language, Parameter, dotted, field_text, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

ROOT = "~"  # starts the names of the repository's own modules, so that no package passes for one

_ENDING = re.compile(r"(/index)?(\.[cm]?[jt]sx?)?$")


def _module_at(path: str) -> str:
    return _ENDING.sub("", f"/{path}", count=1).strip("/.").replace("/", ".")


def _modules(path: str, _package: str) -> tuple[str, ...]:
    return _module_at(path) or "index", dotted(ROOT, _module_at(path))


def _imports(node: Node, path: str) -> Iterator[tuple[str, str]]:
    """A whole module or its default export is taken to have the name that the importer gives it."""
    source = re.search(r"""['"`](.*?)['"`]""", field_text(node, "source") or text_of(node))
    origin = source[1] if source else ""
    if origin.startswith("."):
        origin = dotted(ROOT, _module_at(posixpath.normpath(posixpath.join(path, "..", origin))))
    elif origin.startswith(("@/", "~/")):  # the usual aliases of the source folder
        origin = dotted(ROOT, "src", _module_at(origin[2:]))

    waiting = [node.named_children[0]]
    while waiting:
        item = waiting.pop()
        if item.type in ("import_specifier", "pair_pattern"):
            original, local = item.named_children[0], item.named_children[-1]
            yield text_of(local), dotted(origin, text_of(original))
        elif "identifier" in item.type:
            yield text_of(item), dotted(origin, text_of(item))
        else:
            waiting += item.named_children


def _parameter(node: Node) -> Parameter | None:
    pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
    written = text_of(pattern)
    if node.type in ("formal_parameters", "comment") or written == "this":
        return None
    optional = node.type in ("optional_parameter", "assignment_pattern") or bool(field_text(node, "value"))
    name = "{}" if written.startswith(("{", "[")) else written.lstrip(".")
    return Parameter(name, field_text(node, "type").lstrip(": "), optional, written.startswith("..."))


_KEYWORDS = """
    async await break case catch class const continue default delete do else export extends false finally
    for function if import in instanceof let new null of return static super switch this throw true try
    typeof undefined var while yield
"""
_IDIOMS = Idioms(
    present=("$", "$ != null", "$ !== undefined"),
    absent=("!$", "$ == null", "$ === undefined"),
    wrappers=("await $", "$.length", "Math.abs($)", "String($)", "Number($)", "[$]", "$[0]"),
    pairings=("Math.min", "Math.max"),
)

LANGUAGE = Language(
    name="javascript",
    grammar="tree_sitter_javascript.language",
    query="ecmascript.scm",
    more_queries=("javascript.scm", "jsx.scm"),
    family="ecmascript",
    modules=_modules,
    imports=_imports,
    import_aliases=lambda name: (name.rpartition(".")[0],),  # the name may stand for the whole module
    parameter=_parameter,
    test_paths=r"(^|/)(__mocks__|__fixtures__|spec|e2e|cypress)/|(^|[/.-])(test|spec|test-d|tst|cy)\.\w+$",
    made_by=r"new ([\w$.]+)",
    constructor_names=("constructor",),
    transparent_types=("prototype", "module", "exports", "window", "Readonly", "null", "undefined"),
    reexports=True,
    guesses_receivers=True,
    line_ends_matter=True,
    keywords=frozenset(_KEYWORDS.split()),
    idioms=_IDIOMS,
)
