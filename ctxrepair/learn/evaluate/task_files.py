"""Task files, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.text import Unreadable, decode

# The right one is that which splits some line into the wanted columns. `csv.Sniffer` cannot stand in for
# this: it goes by how regular the lines are, and titles and comments mislead it.
DELIMITERS = ",;\t|"

_WHOLE_NUMBER = re.compile(r"\+?(\d+)(?:[.,]0{1,2})?")  # a spreadsheet may write 12 as 12.0 or 12,00
_INVISIBLE = "\ufeff\u200b\x1a"  # a byte order mark, a space of no width, and DOS's end of file


@dataclass(frozen=True)
class Row:
    """Its cells by column name, stripped."""

    place: str  # file and line, for messages
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def optional(self, column: str) -> str:
        """Empty if the file has no such column."""
        return self.cells.get(column, "")

    def path(self, column: str) -> str:
        """With slashes, as Git writes it."""
        return self[column].replace("\\", "/")

    def number(self, column: str) -> int:
        match = _WHOLE_NUMBER.fullmatch(self[column])
        if not match:
            raise CtxError(f"{self.place}: {column} is '{self[column]}'; make it a plain whole number")
        return int(match[1])

    def fraction(self, column: str) -> float:
        try:
            return float(self[column].replace(",", "."))
        except ValueError:
            raise CtxError(f"{self.place}: {column} is '{self[column]}'; make it a plain number") from None


class _Record(NamedTuple):
    line: int
    cells: list[str]

    def as_header(self) -> list[str]:
        """`Parent Commit` and `parent-commit` both name the column `parent_commit`."""
        return [re.sub(r"[\s-]+", "_", cell.lower()) for cell in self.cells]


def read_rows(path: Path, columns: Sequence[str]) -> list[Row]:
    """Every row must fill `columns`. Title lines, blank rows, comments and other columns are passed over."""
    header, records = _find_table(path, columns)
    rows = []
    for record in records:
        if record.as_header() == header:
            continue  # two files were joined
        cells = dict.fromkeys(header, "")
        cells.update(zip(header, record.cells, strict=False))
        row = Row(f"{path}:{record.line}", cells)
        for column in columns:
            if not row[column]:
                raise CtxError(f"{row.place}: {column} is empty; fill it in or delete the row")
        rows.append(row)
    if not rows:
        raise CtxError(f"{path} has a header but no rows; add some")
    return rows


def _find_table(path: Path, columns: Sequence[str]) -> tuple[list[str], list[_Record]]:
    """The header that names all the columns, and the records below it."""
    text = _read_text(path)
    for delimiter in DELIMITERS:
        records = _parse(path, text, delimiter)
        for position, record in enumerate(records):
            header = record.as_header()
            if set(columns) <= set(header):
                return header, records[position + 1 :]
    raise CtxError(f"{path} lacks a header row or a column; it needs all of {', '.join(columns)}")


def _read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes()).text
    except OSError as error:
        raise CtxError(f"cannot read {path}: {error.strerror}; give the path of a CSV file") from None
    except Unreadable:
        raise CtxError(f"{path} is not text; save it as CSV") from None


def _parse(path: Path, text: str, delimiter: str) -> list[_Record]:
    """Without blank rows and comments."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    records = []
    try:
        for raw_cells in reader:
            cells = [cell.strip().strip(_INVISIBLE) for cell in raw_cells]
            if any(cells) and not cells[0].startswith("#"):
                records.append(_Record(reader.line_num, cells))
    except csv.Error as error:
        raise CtxError(f"{path}:{reader.line_num}: {error}; look for a quote that is not closed") from None
    return records
