"""Writing an import, and finding its place among the file's others."""

import re

from ctxrepair.fix.patch import SourceFile
from ctxrepair.syntax.editing import LineEdit
from ctxrepair.syntax.language import Import

_IMPORT_LINE = re.compile(
    r"import\b|from \S+ import\b|(pub )?use \w|(global )?using [\w. =]+;|#\s*include\b"
    r"|(const|let|var) .*require\("
)
_PREAMBLE = re.compile(r"""\s*$|#(?![\[a-z])|//|/?\*| \*|package |["']use \w+["']|#pragma once""")
_DOCSTRING = re.compile(r'''[ru]?("""|\'\'\')''')


def statement_for(file: SourceFile, item: Import) -> str:
    module, member = item.module, item.member
    match file.language.name:
        case "python":
            return f"from {module} import {member}" if member else f"import {module}"
        case "java":
            return f"import {module}.{member};"
        case "kotlin":
            return f"import {module}.{member}"
        case "csharp":
            return f"using {module};"
        case "go":
            return f'import "{module}"'
        case "rust":
            return f"use {module}::{member};"
        case "c" | "cpp":
            return f"#include <{module}>"
        case _:
            bound = f"{{ {member} }}" if member else item.local
            if re.search(r"\brequire\(|\bmodule\.exports\b", file.source.text):
                return f'const {bound} = require("node:{module}");'
            return f'import {bound} from "node:{module}";'


def insertion_of(file: SourceFile, statement: str) -> LineEdit:
    """In the alphabetical order of the first run of imports, or else at the top."""
    lines = file.lines
    if file.language.name == "go" and "import (" in lines:
        first = lines.index("import (") + 1
        group = next(row for row in range(first, len(lines)) if lines[row].strip() in ("", ")"))
        entry = "\t" + statement.removeprefix("import ")
        return _before(file, next((row for row in range(first, group) if lines[row] > entry), group), entry)

    top = _end_of_preamble(file)
    rows = [row for row in range(top, len(lines)) if _IMPORT_LINE.match(lines[row])]
    rows = [row for row in rows if not lines[row].startswith(("from __future__", "import static "))]
    if not rows or (rows[0] > top and file.language.name == "python" and "__future__" not in lines[top]):
        top += sum(line.startswith("from __future__") for line in lines[top : top + 3])
        is_tight = top > 0 and bool(lines[top - 1].strip())
        spaced = [""] * is_tight + [statement] + [""] * (top < len(lines) and bool(lines[top].strip()))
        if file.language.name == "python" and "".join(lines[top : top + 1]).startswith(
            ("def ", "class ", "@")
        ):
            spaced.append("")
        return _before(file, top, *spaced)

    row = rows[0]
    while row in rows and _is_whole(lines[row]) and _order(lines[row]) < _order(statement):
        row += 1
    return _before(file, row, statement)


def _before(file: SourceFile, row: int, *lines: str) -> LineEdit:
    return LineEdit(file.path, row + 1, row, lines)


def _is_whole(line: str) -> bool:
    return line.count("(") == line.count(")") and line.count("{") == line.count("}") and line[-1] != "\\"


def _order(statement: str) -> tuple[bool, str]:
    """Python's plain imports go first."""
    return statement.startswith("from "), statement.rstrip(";")


def _end_of_preamble(file: SourceFile) -> int:
    """The first row after the licence, the docstring and the package. Comments on that row stay with it."""
    lines = file.lines
    row = end = 0
    while row < len(lines):
        if quotes := _DOCSTRING.match(lines[row]):
            if quotes[1] not in lines[row][quotes.end() :]:
                row = next((at for at in range(row + 1, len(lines)) if quotes[1] in lines[at]), row)
            end = row + 1
        elif not _PREAMBLE.match(lines[row]):
            break
        elif not lines[row].strip() or lines[row].startswith(
            ("package ", "#!", "#pragma", "//!", '"use', "'use")
        ):
            end = row + 1
        row += 1
    return row if row < len(lines) and _IMPORT_LINE.match(lines[row]) else end
