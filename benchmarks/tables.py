"""Tables as the manual has them, ready to paste."""

from collections.abc import Iterable, Sequence


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = []
    for row in (header, ["---"] * len(header), *rows):
        cells = " | ".join(map(_cell_text, row))
        lines.append(f"| {cells} |")
    return "\n".join(lines)


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.1f}"
    if isinstance(cell, int):
        return f"{cell:,}"
    return str(cell)
