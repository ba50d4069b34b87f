"""Files that ship with the program."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def packaged(name: str) -> Path:
    """A wheel holds `models.toml` and `hooks/` inside the package; a checkout holds them beside it."""
    inside = PACKAGE / name
    return inside if inside.exists() else PACKAGE.parent / name
