"""Cleaning up after test runs, even when the program is killed.

This file is also run as a script beside the program, so it imports only the standard library. It is told
"+GROUP" and "-GROUP" as process groups start and end, and learns of the program's end when its input closes.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

ATTEMPTS = 20  # a killed process may go on writing for a moment


def kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def remove(top: Path) -> None:
    """Delete a file, a link or a tree of any depth and permissions. No link is followed."""
    if top.is_symlink() or not top.is_dir():
        top.unlink(missing_ok=True)
        return
    top.chmod(0o700)
    pending = _lift_subfolders(top, top)
    while pending:
        folder = pending.pop()
        pending += _lift_subfolders(folder, top)
        folder.rmdir()
    top.rmdir()


def _lift_subfolders(folder: Path, top: Path) -> list[Path]:
    """Empty a folder: its files are deleted, and its folders move to the top so that no path grows long."""
    lifted = []
    for path in list(folder.iterdir()):
        if path.is_symlink() or not path.is_dir():
            path.unlink()
        else:
            path.chmod(0o700)
            lifted.append(path.rename(top / os.urandom(8).hex()))
    return lifted


def main(folder: Path) -> None:
    groups = set()
    for line in sys.stdin:
        if line.startswith("+"):
            groups.add(int(line[1:]))
        else:
            groups.discard(int(line[1:]))
    for group in groups:
        kill_group(group)
    for _ in range(ATTEMPTS):
        with suppress(OSError):
            remove(folder)
            return
        time.sleep(0.05)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
