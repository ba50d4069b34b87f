from __future__ import annotations

from typing import TYPE_CHECKING

from ctxrepair.syntax.language import Idioms, Language, Parameter, field_text, text_of
from ctxrepair.syntax.languages.javascript_modules import DEFAULT, imports_in, modules_of

if TYPE_CHECKING:
    from tree_sitter import Node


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
_BUILTINS = """
    AbortController AbortSignal Array ArrayBuffer AsyncIterable Awaited BigInt Blob Boolean Buffer Comment
    CustomEvent DataView Date Document Element Error Event EventTarget Exclude Extract File FormData
    Function HTMLElement Headers Image Infinity Intl Iterable Iterator JSON JSX Location Map Math MouseEvent
    NaN Node NodeJS NonNullable Notification Number Object Omit Option Parameters Partial Pick Promise
    PromiseLike Proxy Range React Readonly ReadonlyArray ReadableStream Record Reflect RegExp Request
    Required Response ReturnType Selection Set Storage String Symbol Text TextDecoder TextEncoder TypeError
    URL URLSearchParams Uint8Array WeakMap WeakRef WeakSet WebSocket Window Worker WritableStream after
    afterAll afterEach alert arguments atob before beforeAll beforeEach btoa clearInterval clearTimeout
    close console context crypto describe document event expect exports fetch global globalThis history
    isFinite isNaN it jest localStorage location module name navigator open parseFloat parseInt performance
    process queueMicrotask requestAnimationFrame require screen self setImmediate setInterval setTimeout
    structuredClone test vi window
"""
_IDIOMS = Idioms(
    dots=(".", "?."),
    present=("$", "$ != null", "$ !== undefined"),
    absent=("!$", "$ == null", "$ === undefined"),
)

LANGUAGE = Language(
    name="javascript",
    grammar="tree_sitter_javascript.language",
    query="ecmascript.scm",
    more_queries=("javascript.scm", "jsx.scm"),
    family="ecmascript",
    modules=modules_of,
    imports=imports_in,
    import_aliases=lambda name: (name.removesuffix(f".{DEFAULT}"),),  # it may stand for the whole module
    parameter=_parameter,
    test_paths=r"(^|/)(__mocks__|__fixtures__|spec|e2e|cypress)/|(^|[/.-])(test|spec|test-d|tst|cy)\.\w+$",
    made_by=r"new ([\w$.]+)",
    is_getter=lambda header: b"get" in header.partition(b"(")[0].split()[:-1],
    constructor_names=("constructor",),
    transparent_types=("prototype", "module", "exports", "window", "Readonly", "null", "undefined"),
    reexports=True,
    guesses_receivers=True,
    line_ends_matter=True,
    keywords=frozenset(_KEYWORDS.split()),
    builtins=frozenset(_BUILTINS.split()),
    dynamic=True,
    idioms=_IDIOMS,
)
