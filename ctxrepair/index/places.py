"""Places in a project as users see them: methods, declarations, lines and files."""

from dataclasses import dataclass
from enum import StrEnum


class PlaceKind(StrEnum):
    """The values appear in JSON."""

    METHOD = "method"
    DECLARATION = "declaration"  # a type, field, constant or enum member
    LINE = "line"  # anywhere else
    FILE = "file"


@dataclass(frozen=True)
class Place:
    """`symbol` is a valid target; `short` is for reading."""

    symbol: str
    name: str
    path: str
    line: int
    end_line: int
    short: str
    kind: PlaceKind = PlaceKind.METHOD

    @property
    def is_named(self) -> bool:
        """Whether its symbol names a method or a declaration, and not just a file or a line."""
        return self.symbol not in (self.path, f"{self.path}:{self.line}")

    def to_json(self) -> dict[str, object]:
        return {
            "symbol": self.symbol,
            "name": self.name,
            "kind": self.kind.value,
            "path": self.path,
            "line": self.line,
            "end_line": self.end_line,
        }


def whole_file(path: str) -> Place:
    name = path.rpartition("/")[2]
    return Place(path, name, path, 1, 1, name, PlaceKind.FILE)


def lines_of(path: str, line: int, end_line: int) -> Place:
    name = path.rpartition("/")[2]
    return Place(f"{path}:{line}", name, path, line, end_line, f"{name}:{line}", PlaceKind.LINE)
