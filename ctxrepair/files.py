"""Writing a file so that a crash leaves either the old one or the new one."""

import os
from pathlib import Path


def write_atomically(path: Path, *chunks: bytes | memoryview, mode: int | None = None) -> None:
    """Replace the file that `path` leads to. It keeps its permissions unless `mode` gives others."""
    path = path.resolve()
    if mode is None and path.exists():
        mode = path.stat().st_mode & 0o7777
    draft = path.with_name(f".ctx-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.writelines(chunks)
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
