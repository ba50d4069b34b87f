"""Our own hook script: putting it in front of the hook that was there, and taking it away again."""

import os
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from ctxrepair.errors import CtxError
from ctxrepair.files import write_atomically
from ctxrepair.packaged import packaged
from ctxrepair.repo.hooks.other_scripts import content_of

SIGNATURE = b"Written by `git ctx hook install`"
_EARLIER_NAME = re.compile(rb"^earlier_hook=.*/(pre-commit[.\w]*)'?$", re.MULTILINE)


def is_ours(path: Path) -> bool:
    """A link to such a script is not: somebody else made it."""
    return not path.is_symlink() and SIGNATURE in content_of(path)


def earlier_hook(path: Path) -> Path | None:
    """The hook that our script at `path` displaced. Another tool may have renamed the script since."""
    recorded = _EARLIER_NAME.search(content_of(path))
    for name in (recorded[1].decode() if recorded else path.name, "pre-commit"):
        if _is_set_aside(_side_folder(path) / name, path.parent):
            return _side_folder(path) / name
    return None


def install(path: Path) -> None:
    """Installing again only refreshes the script."""
    _refuse_linked_side_folder(path)
    if is_ours(path):
        earlier = earlier_hook(path) or _side_folder(path) / path.name
        write_atomically(path, _script(path, earlier), mode=0o755)
        return
    # The script is complete before anything moves, so that a full disk cannot leave the repository hookless.
    earlier, draft = _side_folder(path) / path.name, path.with_name(f"{path.name}.ctx-draft")
    write_atomically(draft, _script(path, earlier), mode=0o755)
    try:
        if os.path.lexists(path):
            _set_aside(path, earlier)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def uninstall(path: Path) -> None:
    earlier = earlier_hook(path)
    if earlier is None:
        path.unlink()
        return
    _refuse_linked_side_folder(path)
    earlier.replace(path)
    for link in earlier.parent.iterdir():
        if not _is_set_aside(link, path.parent):
            link.unlink()
    with suppress(OSError):
        earlier.parent.rmdir()


def _script(path: Path, earlier: Path) -> bytes:
    values = {"PYTHON": sys.executable, "EARLIER_HOOK": os.path.relpath(earlier, path.parent)}
    template = packaged("hooks/pre-commit").read_text()
    return os.fsencode(re.sub(r"@([A-Z_]+)@", lambda name: shlex.quote(values[name[1]]), template))


def _side_folder(path: Path) -> Path:
    """Where the hook that was there first is kept: same name and depth, as scripts rely on both."""
    return path.parent.with_name(f"{path.parent.name}.before-ctx")


def _refuse_linked_side_folder(path: Path) -> None:
    folder = _side_folder(path)
    if folder.is_symlink():
        raise CtxError(f"{folder} is a link, and no hook is moved through one; remove it, then try again")


def _set_aside(path: Path, earlier: Path) -> None:
    if _is_set_aside(earlier, path.parent):
        raise CtxError(f"an older hook is still kept in {earlier}; move or delete it, then install again")
    earlier.parent.mkdir(exist_ok=True)
    for neighbour in path.parent.iterdir():  # which the hook may look for beside itself
        if neighbour != path and neighbour.suffix not in (".sample", ".ctx-draft"):
            with suppress(OSError):
                (earlier.parent / neighbour.name).symlink_to(_link_to(neighbour))
    path.replace(earlier)


def _is_set_aside(kept: Path, hooks_folder: Path) -> bool:
    """As against absent, or one of the links to its former neighbours."""
    own_link = kept.is_symlink() and kept.readlink() == _link_to(hooks_folder / kept.name)
    return os.path.lexists(kept) and not own_link


def _link_to(neighbour: Path) -> Path:
    return Path("..", neighbour.parent.name, neighbour.name)
