"""Task files, as people and spreadsheets save them, and the repositories that they name."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ctxrepair.errors import CtxError
from ctxrepair.text import Unreadable, decode

DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Row:
    """Its cells by column name, stripped."""

    place: str  # file and line, for messages
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def number(self, column: str) -> int:
        if not (whole := re.fullmatch(r"\+?(\d+)(?:[.,]0{1,2})?", self[column])):
            raise CtxError(f"{self.place}: {column} is '{self[column]}'; make it a plain whole number")
        return int(whole[1])

    def fraction(self, column: str) -> float:
        try:
            return float(self[column].replace(",", "."))
        except ValueError:
            raise CtxError(f"{self.place}: {column} is '{self[column]}'; make it a plain number") from None


def read_rows(path: Path, columns: Sequence[str]) -> list[Row]:
    """Every row must fill `columns`. Title lines, blank rows, comments and other columns are passed over."""
    try:
        text = decode(path.read_bytes()).text
    except OSError as error:
        raise CtxError(f"cannot read {path}: {error.strerror}; give the path of a CSV file") from None
    except Unreadable:
        raise CtxError(f"{path} is not text; save it as CSV") from None

    for delimiter in DELIMITERS:
        lines = _split(path, text, delimiter)
        headers = (
            number for number, (_, cells) in enumerate(lines) if set(columns) <= set(map(_name, cells))
        )
        if (first := next(headers, None)) is not None:
            break
    else:
        raise CtxError(f"{path} lacks a header row or a column; it needs all of {', '.join(columns)}")

    header, rows = list(map(_name, lines[first][1])), []
    for line, cells in lines[first + 1 :]:
        if list(map(_name, cells)) == header:
            continue  # two files were joined
        row = Row(f"{path}:{line}", dict.fromkeys(header, "") | dict(zip(header, cells, strict=False)))
        if empty := [column for column in columns if not row[column]]:
            raise CtxError(f"{row.place}: {empty[0]} is empty; fill it in or delete the row")
        rows.append(row)
    if not rows:
        raise CtxError(f"{path} has a header but no rows; add some")
    return rows


def find_repository(folder: Path, name: str) -> Path:
    """Where the clone of `owner/name` is, under any of the usual spellings."""
    spellings = [*(name.replace("/", joint) for joint in ("/", "+", "__", "_", "-")), name.rpartition("/")[2]]
    for place in (folder / f"{spelling}{ending}" for spelling in spellings for ending in ("", ".git")):
        for clone in (place, *sorted(place.glob("*/"))[:1]):  # an unpacked archive has one folder on top
            if (clone / ".git").exists() or ((clone / "HEAD").is_file() and (clone / "objects").is_dir()):
                return clone
    raise CtxError(f"there is no clone of {name} in {folder}; clone it to {folder / name}")


def _split(path: Path, text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [
            (reader.line_num, [cell.strip().strip("\ufeff\u200b\x1a") for cell in cells]) for cells in reader
        ]
    except csv.Error as error:
        raise CtxError(f"{path}:{reader.line_num}: {error}; look for a quote that is not closed") from None
    return [(number, cells) for number, cells in lines if any(cells) and not cells[0].startswith("#")]


def _name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.lower())
