import re
from collections.abc import Iterator
from dataclasses import replace

from ctxrepair.syntax.embedded import Fragment
from ctxrepair.syntax.language import DOUBLE_QUOTED, SINGLE_QUOTED
from ctxrepair.syntax.languages import typescript
from ctxrepair.syntax.languages.components import block_of, component_code, use_of
from ctxrepair.syntax.limits import check_time

_MARKUP = re.compile(r"\{|(?:<(?=[A-Z])|\s(?:use|transition|in|out|animate):)(?P<name>[A-Za-z_]\w*)")
_BRACE_OR_STRING = re.compile(rf"[{{}}] | {DOUBLE_QUOTED} | {SINGLE_QUOTED} | `[^`]*+`", re.VERBOSE)
# The words before an expression, as in `{#if ready}`. Other tags, such as `{/if}`, hold none.
_TAG = re.compile(r"\s*+(?:(?P<block>#each|#await)\b|(?:#if|:else\s+if|#key|@\w+)\b|(?![#:/]))")
_DECLARATION = re.compile(r"\s*+@?(?=(?:const|let)\s)")
_BOUND_NAMES = re.compile(r"\s(?:as|then|catch)\b")


def _read_markup(text: str, start: int, end: int) -> Iterator[Fragment]:
    position = start
    while found := _MARKUP.search(text, position, end):
        position = found.end()
        if found["name"]:
            yield use_of(found.start("name"), found["name"])
            continue
        closing = _closing_brace(text, position, end)
        if closing is None:
            return
        if declaration := _DECLARATION.match(text, position, closing):
            yield block_of(declaration.end(), text[declaration.end() : closing])
        elif tag := _TAG.match(text, position, closing):
            expression = text[tag.end() : closing]
            if tag["block"]:
                expression = _BOUND_NAMES.split(expression)[0]
            yield use_of(tag.end(), expression)
        position = closing


def _closing_brace(text: str, start: int, end: int) -> int | None:
    depth = 1
    for found in _BRACE_OR_STRING.finditer(text, start, end):
        check_time()
        if found[0] == "{":
            depth += 1
        elif found[0] == "}":
            depth -= 1
        if depth == 0:
            return found.start()
    return None


LANGUAGE = replace(
    typescript.LANGUAGE, name="svelte", embedded=lambda text: component_code(text, _read_markup)
)
