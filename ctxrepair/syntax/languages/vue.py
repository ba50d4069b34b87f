import re
from collections.abc import Iterator
from dataclasses import replace

from ctxrepair.syntax.embedded import INNER_LINE_END, Code, Fragment
from ctxrepair.syntax.languages import typescript
from ctxrepair.syntax.languages.components import block_of, component_code, use_of

_MARKUP = re.compile(
    r"""
      \{\{ (?P<shown> (?:(?!\{\{).)*? ) \}\}
    | (?<![^\s(,]) (?P<attribute> (?:[@:]|v-) [\w:.\[\]-]*+ ) \s*=\s* (?P<value> "[^"]*+" | '[^']*+' )
    | < (?P<component> [A-Z]\w*+ )
    """,
    re.VERBOSE | re.DOTALL,
)
_LOOP_VARIABLES = re.compile(r".*?[\s)](?:in|of)\s", re.DOTALL)
_HOLDS_STATEMENTS = re.compile(r";|^\s*if\b")

# In the Options API, markup names the members of `methods` without `this.`, so it is made one of them.
_METHODS = re.compile(r"\bmethods\s*:\s*\{")
_MEMBER = re.compile(r"(?<![\w$.])([\w$]++)\s*+(?:\([^()]*+\)[^(){};\n]*+\{|:\s*(?:async\s+)?function\b)")
_USED_NAME = re.compile(rf"(?<![\w$.])[\w$]++(?=[({INNER_LINE_END}])")  # it is called, or ends an expression
_AS_MEMBER = ("x = { methods: { template() {", "} } };")


def _component_code(text: str) -> Code:
    methods = _METHODS.search(text)
    if methods is None:
        return component_code(text, _read_markup)
    members = set(_MEMBER.findall(text, methods.end())) - typescript.LANGUAGE.keywords

    def with_this(name: re.Match[str]) -> str:
        return f"this.{name[0]}" if name[0] in members else name[0]

    def read_markup(text: str, start: int, end: int) -> Iterator[Fragment]:
        for offset, code in _read_markup(text, start, end):
            yield Fragment(offset, _USED_NAME.sub(with_this, code))

    return component_code(text, read_markup, _AS_MEMBER)


def _read_markup(text: str, start: int, end: int) -> Iterator[Fragment]:
    for found in _MARKUP.finditer(text, start, end):
        if found["attribute"]:
            yield from _read_directive(found["attribute"], found.start("value"), found["value"][1:-1])
        else:
            yield use_of(found.start(), found["shown"] or found["component"] or "")


def _read_directive(name: str, offset: int, value: str) -> Iterator[Fragment]:
    if name.startswith("v-slot"):  # it declares names
        return
    if name == "v-for" and (variables := _LOOP_VARIABLES.match(value)):
        yield use_of(offset + variables.end() + 1, value[variables.end() :])
    elif name.startswith(("@", "v-on")) and _HOLDS_STATEMENTS.search(value):
        yield block_of(offset, value)
    else:
        yield use_of(offset, value)


LANGUAGE = replace(typescript.LANGUAGE, name="vue", embedded=_component_code)
