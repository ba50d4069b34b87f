"""What Vue and Svelte share: a file of script blocks, with markup that refers to them."""

import re
from collections.abc import Callable, Iterable

from ctxrepair.syntax.embedded import INNER_LINE_END, Code, Fragment, lay_out
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.limits import check_time

AS_FUNCTION = ("function template() {", "}")

# What is left open runs to the end of the file, so that no text is searched twice.
_BLOCK = re.compile(
    r"""
      <!-- .*? (?:-->|\Z)
    | =[ ]?"[^"\n]*+" | \{[^{}\n]*+\}   # a value or an expression may hold what looks like a tag
    | < (?P<tag>script|style|docs|i18n) (?=[\s>]) (?P<attributes> (?:"[^"]*+"|'[^']*+'|[^>])*+ ) (?:>|\Z)
      (?: (?<=/>) | (?P<body>.*?) (?:</(?P=tag)\s*>|\Z) )
    """,
    re.VERBOSE | re.DOTALL,
)
_DIALECT = re.compile(r"""\s(?:lang|type)\s*=\s*["']?(?:\w+/)?([\w+-]+)""")
_TYPESCRIPT = frozenset(("ts", "typescript"))
_WITH_JSX = frozenset(("jsx", "tsx"))
_SCRIPT_DIALECTS = _TYPESCRIPT | _WITH_JSX | {"js", "javascript", "module", "babel"}

# (the file's text, where a stretch of markup starts, where it ends) -> the statements that it amounts to
MarkupReader = Callable[[str, int, int], Iterable[Fragment]]


def component_code(text: str, read_markup: MarkupReader, frame: tuple[str, str] = AS_FUNCTION) -> Code:
    """`frame` is the code before and after the statements of the markup, which makes a method of them."""
    fragments: list[Fragment] = []
    dialects: set[str] = set()
    markup: list[Fragment] = []
    position = 0
    for block in _BLOCK.finditer(text):
        check_time()
        if not block[0].startswith("<"):
            continue
        markup += read_markup(text, position, block.start())
        position = block.end()
        if block["tag"] == "script" and block["body"]:
            declared = set(_DIALECT.findall(block["attributes"].lower()))
            if declared <= _SCRIPT_DIALECTS:  # and not CoffeeScript or JSON
                dialects |= declared
                fragments += _framed(markup, *frame)
                fragments.append(Fragment(block.start("body"), block["body"] + INNER_LINE_END))
                markup = []
    markup += read_markup(text, position, len(text))
    fragments += _framed(markup, *frame)
    return Code(language_named(_language_for(dialects)), lay_out(text, fragments))


def use_of(offset: int, expression: str) -> Fragment:
    """A statement that passes the expression on, since a function that is passed by name is a use of it."""
    return Fragment(offset, f"this({expression}{INNER_LINE_END});")


def block_of(offset: int, statements: str) -> Fragment:
    return Fragment(offset, "{" + statements + INNER_LINE_END + "}")


def _framed(statements: list[Fragment], before: str, after: str) -> list[Fragment]:
    if not statements:
        return []
    ending = Fragment(statements[-1].offset, after + INNER_LINE_END)
    return [Fragment(statements[0].offset, before), *statements, ending]


def _language_for(dialects: set[str]) -> str:
    if not dialects.isdisjoint(_WITH_JSX):
        return "tsx"
    if not dialects.isdisjoint(_TYPESCRIPT):
        return "typescript"
    return "javascript"
