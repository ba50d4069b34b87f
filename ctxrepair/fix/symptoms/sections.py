"""Reading the tables that are kept as text: rows of columns, under headings in square brackets."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class TableRow(NamedTuple):
    heading: str
    columns: list[str]  # two or more spaces part them


def read_rows(path: Path) -> Iterator[TableRow]:
    heading = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if re.fullmatch(r"\[[a-z][\w =,]*\]", line):
            heading = line[1:-1]
        elif line and not line.startswith("#"):
            yield TableRow(heading, re.split(r" {2,}", line))


def read_settings(text: str) -> dict[str, str]:
    """As in `use=member actual=null`."""
    return dict(setting.split("=", 1) for setting in text.split())
