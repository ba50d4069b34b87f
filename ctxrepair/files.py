"""The ways in which files are written. None follows a link, and a failure leaves the old content."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_NAME = r"\.ctx-[0-9a-f]{12}\.tmp"  # what a killed run may leave behind


@contextmanager
def locked(place: Path, wait: bool = True) -> Iterator[bool]:
    """Keep other runs out of a block. Without `wait`, this yields False if one of them is inside.

    The lock is on an existing folder or file, so nothing is created, and it ends with the process.
    """
    if os.name != "posix":
        yield True
        return
    import fcntl

    descriptor = os.open(place, os.O_RDONLY)
    try:
        acquired = True
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            acquired = False
        except OSError:
            pass  # NFS cannot lock a folder, which is no reason to refuse the work
        yield acquired
    finally:
        os.close(descriptor)


def write_atomically(path: Path, *chunks: bytes | memoryview, mode: int | None = None) -> None:
    """Write a file of our own. Whatever has this name is replaced in one step, even a link."""
    with _draft_beside(path, chunks) as draft:
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)


def write_file(path: Path, content: bytes, mode: int | None = None) -> None:
    """Write a user's file. It keeps its owner, hard links and attributes, and its mode unless given one."""
    if not os.path.lexists(path):
        write_atomically(path, content, mode=mode)
        return
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    if status.st_nlink > 1 or not _replace_with_twin(path, content, status):
        _overwrite(path, content)
    if mode is not None and mode != stat.S_IMODE(status.st_mode):
        path.chmod(mode)


def _replace_with_twin(path: Path, content: bytes, status: os.stat_result) -> bool:
    """The crash-proof way. False where a new file cannot be given the old one's place and owner."""
    try:
        with _draft_beside(path, (content,), mode=0o600) as draft:
            drafted = draft.stat()
            if (drafted.st_uid, drafted.st_gid) != (status.st_uid, status.st_gid):
                os.chown(draft, status.st_uid, status.st_gid)
            shutil.copystat(path, draft)
            os.utime(draft)  # builds must see that it has changed
            draft.replace(path)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM, errno.EBUSY):  # busy: it is a mount point
            return False
        raise
    return True


def _overwrite(path: Path, content: bytes) -> None:
    """Change the file itself, which is what its other names and its owner belong to."""
    old = path.read_bytes()
    descriptor = os.open(path, os.O_WRONLY | getattr(os, "O_NOFOLLOW", 0))
    try:
        _fill(descriptor, content)
    except BaseException:
        _fill(descriptor, old)  # its room is still there, even on a full disk
        raise
    finally:
        os.close(descriptor)


def _fill(descriptor: int, content: bytes) -> None:
    os.lseek(descriptor, 0, os.SEEK_SET)
    written = 0
    while written < len(content):
        written += os.write(descriptor, content[written:])
    os.ftruncate(descriptor, len(content))


@contextmanager
def _draft_beside(path: Path, chunks: tuple[bytes | memoryview, ...], mode: int = 0o666) -> Iterator[Path]:
    draft = path.with_name(f".ctx-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.writelines(chunks)
        yield draft
    finally:
        draft.unlink(missing_ok=True)
