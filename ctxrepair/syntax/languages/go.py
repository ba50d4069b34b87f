from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxrepair.syntax.language import (
    EVERYTHING,
    GUESS,
    Idioms,
    Import,
    Language,
    Parameter,
    dotted,
    field_text,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node


def module_of_import(import_path: str) -> str:
    return dotted("go", *(part.replace(".", "_") for part in import_path.split("/")))


def _endings(parts: list[str]) -> list[str]:
    """Without a go.mod, a folder and an import path meet at their longest ending."""
    return [dotted(GUESS, *parts[start:]) for start in range(len(parts))]


def _modules(path: str, package: str) -> tuple[str, ...]:
    folders = path.split("/")[:-1] or [package]
    return dotted(*folders), *_endings(folders)


def _imports(node: Node, _path: str) -> Iterator[Import]:
    import_path = field_text(node, "path").strip('"`')
    last_part = re.sub(r"[/.]v\d+$", "", import_path).rpartition("/")[2]
    local = field_text(node, "name") or last_part.removeprefix("go-")
    yield Import(EVERYTHING if local == "." else local, module_of_import(import_path))


def _guessed_folders(module: str) -> list[str]:
    """A path's first part is a host, the module or a standard package, but never a folder."""
    return _endings(re.sub(r"[._]v\d+$", "", module).split(".")[2:])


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
_BUILTINS = """
    any append bool byte cap clear close comparable complex copy delete error float32 float64 int int32
    int64 len make max min new panic print println recover rune string uint uint32 uint64
"""
_IDIOMS = Idioms(
    null="nil",
    this="",
    terminator="",
    present=("$ != nil", "len($) > 0"),
    absent=("$ == nil", "len($) == 0"),
    guard=("if $ {", "}"),
)

LANGUAGE = Language(
    name="go",
    grammar="tree_sitter_go.language",
    query="go.scm",
    family="go",
    modules=_modules,
    imports=_imports,
    import_aliases=_guessed_folders,
    parameter=_parameter,
    test_paths=r"_test\.go$",
    made_by=r"&?(\w+\.)?(?:New([A-Z]\w*)\(|(\w+)(?:\[.*\])?\{)",
    self_names=(),
    super_names=(),
    guesses_receivers=True,
    line_ends_matter=True,
    keywords=frozenset(_KEYWORDS.split()),
    builtins=frozenset(_BUILTINS.split()),
    idioms=_IDIOMS,
)
