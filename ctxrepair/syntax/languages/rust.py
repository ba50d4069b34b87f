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
    field_text,
    import_of,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node


_DECLARED_PATH_START = re.compile(r"(?:mod|enum) (\w+) ?[;{<]")


def module_path(path: str) -> list[str]:
    """A crate is named after the folder that holds its `src`."""
    parts = path.removesuffix(".rs").replace("-", "_").split("/")
    if "src" in parts:
        source = parts.index("src")
        crate = parts[source - 1] if source else "crate"
        parts = [crate, *parts[source + 1 :]]
    elif len(parts) == 1:
        parts = ["crate", *parts]
    if parts[-1] in ("lib", "main", "mod") and len(parts) > 1:
        parts.pop()
    return parts


def _imports(node: Node, path: str) -> Iterator[Import]:
    here = module_path(path)
    if node.type == "source_file":  # these two start a path anywhere, without a `use`
        yield Import("crate", "crate", implied=True)
        yield Import("super", dotted(*here[:-1]), implied=True)
        return
    is_nested = bool(node.parent and node.parent.parent and node.parent.parent.type == "mod_item")
    if is_nested and node.parent and node.parent.parent:
        here.append(field_text(node.parent.parent, "name"))
    if node.type == "mod_item":
        yield Import("", dotted(*here, field_text(node, "name")))
        return

    if node.type == "extern_crate_declaration":
        crate = field_text(node, "name")
        yield Import(field_text(node, "alias") or crate, crate, exports=True)
        return

    is_public = node.children[0].type == "visibility_modifier"
    for alias, written in _paths_in(node):
        parts = _absolute(written.split("::"), here, node) or here
        local = alias or parts[-1]
        if local == EVERYTHING:
            yield Import(local, dotted(*parts[:-1]), exports=is_public and not is_nested)
        else:  # a module's children see even its private imports
            yield import_of(local, dotted(*parts), exports=not is_nested)


def _paths_in(use: Node) -> Iterator[tuple[str, str]]:
    """Each path that a `use` spells with braces, after its alias if it has one."""
    waiting = [(item, "") for item in use.children_by_field_name("argument")]
    while waiting:
        item, prefix = waiting.pop()
        if item.type == "use_list":
            waiting += [(child, prefix) for child in item.named_children if not child.is_extra]
        elif listed := item.child_by_field_name("list"):
            waiting.append((listed, f"{prefix}{field_text(item, 'path')}::"))
        elif item.type == "use_as_clause":
            yield field_text(item, "alias"), prefix + field_text(item, "path")
        else:
            yield "", prefix + text_of(item)


def _absolute(parts: list[str], here: list[str], use: Node) -> list[str]:
    is_relative = parts[0] in ("self", "super") or (use.parent and parts[0] in _modules_and_enums(use.parent))
    resolved = list(here) if is_relative else []
    for part in filter(None, map(str.strip, parts)):
        if part == "super":
            resolved = resolved[:-1]
        elif part != "self":
            resolved.append(part)
    return resolved


def _modules_and_enums(block: Node) -> list[str]:
    return _DECLARED_PATH_START.findall(text_of(block))


def _parameter(node: Node) -> Parameter | None:
    name = field_text(node, "pattern")
    return Parameter(name, field_text(node, "type")) if node.type == "parameter" and name != "self" else None


_KEYWORDS = """
    as async await break continue else false fn for if impl in let loop match move mut None pub ref return
    true unsafe use while
"""
_BUILTINS = """
    AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut
    FnOnce From FromIterator Future Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd
    Result Self Send Sized Some String Sync ToOwned ToString TryFrom TryInto Unpin Vec align_of drop size_of
    size_of_val
"""
_IDIOMS = Idioms(
    null="None",
    this="self",
    present=("$.is_some()", "!$.is_empty()"),
    absent=("$.is_none()", "$.is_empty()"),
    guard=("if $ {", "}"),
)

LANGUAGE = Language(
    name="rust",
    grammar="tree_sitter_rust.language",
    query="rust.scm",
    family="rust",
    modules=lambda path, _package: (dotted(*module_path(path)),),
    imports=_imports,
    parameter=_parameter,
    test_paths=r"(^|/)(benches/|(\w+_)?tests?\.rs$)",
    made_by=r"&?((?:\w+::)*[A-Z]\w*)(?:::(?:new|default|with_|from)\w*\(| ?\{)",
    self_names=("self", "Self"),
    super_names=(),
    prefixes=("attribute_item",),
    transparent_types=("mut", "const", "dyn", "impl", "Box", "Rc", "Arc", "Pin"),
    reexports=True,
    guesses_receivers=True,
    one_tuples=("tuple_expression", "tuple_pattern", "tuple_type", "token_repetition", "token_tree_pattern"),
    keywords=frozenset(_KEYWORDS.split()),
    builtins=frozenset(_BUILTINS.split()),
    idioms=_IDIOMS,
)
