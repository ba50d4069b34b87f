"""Jupyter notebooks. The code cells are read as one program, in the language of the kernel."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ctxrepair.syntax.embedded import INNER_LINE_END, Code, Fragment, lay_out
from ctxrepair.syntax.languages import language_called, language_named, python
from ctxrepair.syntax.limits import check_time
from ctxrepair.text import Unreadable

_SOURCE_KEY = re.compile(r'"source"\s*:\s*')
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')

# Any other cell magic, such as `%%bash`, makes the cell something else than code.
_FOREIGN_CELL = re.compile(r"\s*%%(?!(?:time|timeit|capture|prun|debug|px|memit)\b)")
_TIMED = re.compile(r"^([ \t]*)%(?:time|timeit|prun)(?: +-[nrp] *\d+| +-\w+)* +(?=\S)", re.MULTILINE)
_COMMAND = re.compile(
    r"""
    ^ (?P<indent> [ \t]*+ )
    (?: (?:\w[\w, ]*+=[ ]*+)? (?:%%?[A-Za-z]|!(?!=)) (?:.*\\\n)*+ .*   # a magic, or the shell
      | (?:pip|conda|cd|ls) [ ]++ (?!(?:and|or|if|in|is|not|for)\b) [\w~] .*   # they need no sign
      | \?{1,2}[\w.*]++ | [\w.*]++\?{1,2} $                              # help
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
_OTHER_KERNELS_COMMAND = re.compile(r"^(?:%|#!|#r |:\w).*", re.MULTILINE)


def _notebook_code(text: str) -> Code:
    if not text.strip():
        return Code(python.LANGUAGE, "")
    try:
        notebook = json.loads(text)
        name = language_called(_kernel_language(notebook.get("metadata") or {}))
        if not name or language_named(name).embedded:  # like any file in an unsupported language
            return Code(python.LANGUAGE, "")
        fragments = list(_code_lines(text, notebook["cells"], is_python=name == "python"))
    except json.JSONDecodeError as error:
        raise Unreadable(f"is not valid JSON at line {error.lineno}") from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise Unreadable("is not a notebook in Jupyter's format 4") from None
    return Code(language_named(name), lay_out(text, fragments))


def _kernel_language(metadata: dict[str, Any]) -> str:
    kernel = metadata.get("kernelspec") or {}
    about = metadata.get("language_info") or {}
    return kernel.get("language") or about.get("name") or "python"


def _code_lines(text: str, cells: list[dict[str, Any]], is_python: bool) -> Iterator[Fragment]:
    position = 0
    for cell in cells:
        if not cell.get("source"):
            continue
        start, position = _find_source(text, position, cell["source"])
        source = "".join(cell["source"])
        if cell["cell_type"] != "code" or _FOREIGN_CELL.match(source):
            continue
        code = _without_commands(source.replace("\r\n", "\n"), is_python)
        for offset, line in zip(_line_offsets(text, start, position), code.split("\n"), strict=False):
            yield Fragment(offset, line + INNER_LINE_END)


def _find_source(text: str, position: int, source: object) -> tuple[int, int]:
    """Where a cell's source is written. JSON readers do not tell, and an output may have the same key."""
    for key in _SOURCE_KEY.finditer(text, position):
        check_time()
        value, end = json.JSONDecoder().raw_decode(text, key.end())
        if value == source:
            return key.end(), end
    raise KeyError("source")


def _line_offsets(text: str, start: int, end: int) -> list[int]:
    """For each line of a source, the place of the string in which it starts."""
    offsets = []
    at_line_start = True
    for string in _JSON_STRING.finditer(text, start, end):
        for line in re.findall(r".*\n|.+", json.loads(string[0])):
            if at_line_start:
                offsets.append(string.start())
            at_line_start = line.endswith("\n")
    return offsets


def _without_commands(source: str, is_python: bool) -> str:
    """As many lines, without what only the kernel understands."""
    if not is_python:
        return _OTHER_KERNELS_COMMAND.sub("", source)
    source = _TIMED.sub(r"\1", source)
    return _COMMAND.sub(_as_pass, source)


def _as_pass(command: re.Match[str]) -> str:
    """A line that ends a string or a bracket, such as `%name)`, only looks like a command."""
    text = command[0]
    if text.count(")") > text.count("(") or text.count('"""') == 1 or text.count("'''") == 1:
        return text
    return command["indent"] + "pass" + "\n" * text.count("\n")


LANGUAGE = replace(python.LANGUAGE, name="notebook", embedded=_notebook_code)
