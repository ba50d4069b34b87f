"""The one way to change files in the working tree.

A cloned repository chooses its own links, so a path is trusted only after they have been followed.
"""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from ctxrepair.errors import CtxError
from ctxrepair.files import locked, write_file
from ctxrepair.repo.git import Repository

Rewrite = Callable[[bytes | None], bytes]  # from the present content, or None if there is no file


def rewrite_files(repo: Repository, rewrites: Mapping[str, Rewrite]) -> None:
    """Change all of these files, or none. Other runs wait, so each works on what the last one left."""
    if repo.root is None:
        raise CtxError("there is no working tree here to write to; run this in a checkout")
    with locked(repo.root):
        planned = []
        for path, rewrite in rewrites.items():
            place = _guarded_place(repo, path)
            old = place.read_bytes() if place.exists() else None
            new = rewrite(old)
            if new != old:
                _refuse_if_read_only(repo, path, place)
                planned.append((path, place, old, new))
        _write_all(repo, planned)


def _guarded_place(repo: Repository, path: str) -> Path:
    assert repo.root
    place, shown = Path(os.path.realpath(repo.root / path)), repo.shown_path(path)
    cure = "so nothing was written; replace the link with a plain file"
    if not place.is_relative_to(repo.root):
        raise CtxError(f"{shown} leads outside the repository, {cure}")
    if _is_gits_own(repo, place):
        raise CtxError(f"{shown} leads into Git's own folder, {cure}")
    if os.path.lexists(place) and not place.is_file():
        raise CtxError(f"{shown} is not a plain file, so nothing was written; move it away")
    return place


def _is_gits_own(repo: Repository, place: Path) -> bool:
    assert repo.root
    # A nested repository has a `.git` too, and many file systems ignore case.
    if ".git" in (part.lower() for part in place.relative_to(repo.root).parts):
        return True
    folders = (repo.git_dir.resolve(), repo.common_dir.resolve())
    # A linked worktree may itself lie inside a bare repository's folder.
    return any(place.is_relative_to(each) and each.is_relative_to(repo.root) for each in folders)


def _refuse_if_read_only(repo: Repository, path: str, place: Path) -> None:
    if place.exists() and not place.stat().st_mode & 0o222:  # root could write it all the same
        raise CtxError(f"{repo.shown_path(path)} is read-only; make it writable, then try again")


def _write_all(repo: Repository, planned: list[tuple[str, Path, bytes | None, bytes]]) -> None:
    written: dict[Path, bytes | None] = {}
    for path, place, old, new in planned:
        try:
            write_file(place, new)
        except OSError as error:
            _put_back(written)
            shown = repo.shown_path(path)
            raise CtxError(f"cannot write {shown}: {error.strerror}; it is as it was") from None
        written[place] = old


def _put_back(written: dict[Path, bytes | None]) -> None:
    for place, old in written.items():
        if old is None:
            place.unlink()
        else:
            write_file(place, old)
