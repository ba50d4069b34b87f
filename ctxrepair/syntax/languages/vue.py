import re
from collections.abc import Iterator
from dataclasses import replace

from ctxrepair.syntax.embedded import Fragment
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


LANGUAGE = replace(typescript.LANGUAGE, name="vue", embedded=lambda text: component_code(text, _read_markup))
