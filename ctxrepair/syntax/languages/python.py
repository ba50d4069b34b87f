from __future__ import annotations

import builtins
import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxrepair.syntax.language import (
    DOUBLE_QUOTED,
    EVERYTHING,
    NOTHING,
    SINGLE_QUOTED,
    Idioms,
    Import,
    Language,
    Lexicon,
    Parameter,
    dotted,
    field_text,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node

SOURCE_FOLDERS = ("src", "lib")


def _modules(path: str, _package: str) -> tuple[str, ...]:
    """Where `sys.path` points is unknown, so a module goes by every ending of its path."""
    parts = posixpath.splitext(path)[0].removesuffix("/__init__").split("/")
    likeliest_start = 1 if parts[0] in SOURCE_FOLDERS and len(parts) > 1 else 0
    starts = [likeliest_start, *range(len(parts) - 1)]
    # Otherwise the last part alone would make any `json.py` pass for the standard library's.
    if path.endswith("/__init__.py") and len(parts) > 1 and parts[-2] in SOURCE_FOLDERS:
        starts.append(len(parts) - 1)
    return tuple(dotted(*parts[start:]) for start in dict.fromkeys(starts))


def _imports(node: Node, path: str) -> Iterator[Import]:
    """Whatever a module imports, others can import from it."""
    origin = field_text(node, "module_name")
    if levels := len(origin) - len(origin.lstrip(".")):
        origin = dotted(*path.split("/")[:-levels], origin[levels:])
    if any(child.type == "wildcard_import" for child in node.children):
        yield Import(EVERYTHING, origin, exports=True)
    for item in node.children_by_field_name("name"):
        name = field_text(item, "name") or text_of(item)
        alias = field_text(item, "alias")
        if origin:
            yield Import(alias or name, origin, name, exports=True)
        elif alias or "." not in name:
            yield Import(alias or name, name, exports=True)
        else:  # `import a.b` binds `a`
            package = name.partition(".")[0]
            yield Import(package, package)
            yield Import("", name)


def _parameter(node: Node) -> Parameter | None:
    written = text_of(node.named_child(0) if node.type.endswith("parameter") else node)
    name = written.lstrip("*")
    if not name.isidentifier() or name in ("self", "cls"):
        return None
    by_keyword = written.startswith("**") or _follows_star(node)
    return Parameter(name, field_text(node, "type"), "default" in node.type, written != name, by_keyword)


def _follows_star(parameter: Node) -> bool:
    parameters = parameter.parent
    if not parameters or b"*" not in (parameters.text or b""):
        return False
    earlier = [other for other in parameters.named_children if other.start_byte < parameter.start_byte]
    return any(text_of(other).startswith("*") for other in earlier)


_TRIPLE_QUOTED = r""" "{3}[\s\S]*?"{3} | '{3}[\s\S]*?'{3} """
_LEXICON = Lexicon(
    comments=r"\#.*",
    comment_to_line_end=r"\#",
    docstrings=rf"^[ \t]*[ru]?(?:{_TRIPLE_QUOTED})",
    strings=rf"[rbufRBUF]{{0,2}} (?: {_TRIPLE_QUOTED} | {DOUBLE_QUOTED} | {SINGLE_QUOTED} )",
    templates=NOTHING,
    operators=r"\*\*=? | //=? | >>=?",
)
_KEYWORDS = """
    and as assert async await break class continue def del elif else except False finally for from global if
    import in is lambda None nonlocal not or pass raise return True try while with yield
"""
_IDIOMS = Idioms(
    null="None",
    true="True",
    false="False",
    this="self",
    negation="not",
    conjunction="and",
    disjunction="or",
    terminator="",
    present=("$", "$ is not None"),
    absent=("not $", "$ is None"),
    guard=("if $:", ""),
    named_argument="=",
)

LANGUAGE = Language(
    name="python",
    grammar="tree_sitter_python.language",
    query="python.scm",
    family="python",
    modules=_modules,
    imports=_imports,
    parameter=_parameter,
    test_paths=r"^testing/|(^|/)(test_[^/]*|[^/]*_tests?|tests|conftest)\.py$",
    self_names=("self", "cls"),
    super_names=("super()",),
    is_getter=lambda header: b"property" in header.partition(b"def ")[0],
    constructor_names=("__init__",),
    wrappers=("decorated_definition",),
    transparent_types=("Optional", "Union", "None", "Final", "ClassVar", "Annotated", "Type", "type"),
    assigning_declares=True,
    constructs_by_call=True,
    reexports=True,
    indented=True,
    one_tuples=("tuple", "tuple_pattern", "subscript", "type_parameter", "expression_list"),
    line_ends_matter=True,
    keywords=frozenset(_KEYWORDS.split()),
    builtins=frozenset([*dir(builtins), "WindowsError", "basestring", "long", "unicode", "xrange"]) - {"_"},
    dynamic=True,
    idioms=_IDIOMS,
    line_comment="#",
    lexicon=_LEXICON,
)
