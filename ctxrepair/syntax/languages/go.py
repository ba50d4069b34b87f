from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxrepair.syntax.language import EVERYTHING, Idioms, Language, Parameter, dotted, field_text, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


def _endings(parts: list[str]) -> list[str]:
    """Only go.mod says where a folder sits in an import path, so the two meet at their longest ending."""
    return [dotted("~", *parts[start:]) for start in range(len(parts))]


def _modules(path: str, package: str) -> tuple[str, ...]:
    folders = path.split("/")[:-1] or [package]
    return dotted(*folders), *_endings(folders)


def _imports(node: Node, _path: str) -> Iterator[tuple[str, str]]:
    parts = re.sub(r"[/.]v\d+$", "", field_text(node, "path").strip('"`')).split("/")
    local = field_text(node, "name") or parts[-1].removeprefix("go-")
    if local == ".":
        yield from ((EVERYTHING, ending) for ending in _endings(parts[1:]))
    else:
        yield local, dotted("go", *(part.replace(".", "_") for part in parts))


def _parameter(node: Node) -> list[Parameter] | None:
    if not node.type.endswith("parameter_declaration"):
        return None
    names = [text_of(name) for name in node.children_by_field_name("name")] or ["_"]
    variadic = node.type.startswith("variadic")
    return [Parameter(name, field_text(node, "type"), variadic=variadic) for name in names]


_KEYWORDS = """
    break case chan const continue default defer else false for func go if map nil range return select
    struct switch true var while
"""
_IDIOMS = Idioms(
    null="nil",
    this="",
    terminator="",
    present=("$ != nil", "len($) > 0"),
    absent=("$ == nil", "len($) == 0"),
    guard=("if $ {", "}"),
    wrappers=("len($)", "*$", "&$", "int64($)", "string($)", "$[0]", "$[1:]"),
    pairings=("min", "max"),
    clean_ups=("defer $.Close()", "defer $.Unlock()", "$.Close()"),
)

LANGUAGE = Language(
    name="go",
    grammar="tree_sitter_go.language",
    query="go.scm",
    family="go",
    modules=_modules,
    imports=_imports,
    # A path's first part is a host, the module or a standard package, but never a folder.
    import_aliases=lambda name: _endings(name.split(".")[2:]),
    parameter=_parameter,
    test_paths=r"_test\.go$",
    made_by=r"&?(\w+\.)?(?:New([A-Z]\w*)\(|(\w+)(?:\[.*\])?\{)",
    self_names=(),
    super_names=(),
    guesses_receivers=True,
    line_ends_matter=True,
    keywords=frozenset(_KEYWORDS.split()),
    idioms=_IDIOMS,
)
