"""What the editor has said that it can do."""

from typing import Any

from lsprotocol import types


def capability(client: types.ClientCapabilities, path: str) -> Any:
    """As in `workspace.apply_edit`. A client may leave out any step of the path, which gives None."""
    value: Any = client
    for name in path.split("."):
        value = getattr(value, name, None)
    return value
