"""Diffs that `git apply` accepts, as text that JSON can carry.

The unified hunks are written here and not by Git, because JSON carries only Unicode: the context must shrink,
on either side alone, to leave out neighbours that are not UTF-8.
"""

import io
import os
import re

from ctxrepair.repo.blobs import Hunk, blob_id
from ctxrepair.repo.diffs import binary_patch_body
from ctxrepair.repo.git import Repository
from ctxrepair.syntax.hunks import git_range, line_hunks, new_slice, old_slice
from ctxrepair.text import decode

CONTEXT_LINES = 3

_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]')


def git_diff(
    repo: Repository, path: str, old: bytes, new: bytes, encoding: str, context: int = CONTEXT_LINES
) -> str:
    """A unified diff, or Git's binary form where the lines that it would have to quote are not UTF-8."""
    if not _is_text(old):
        old, new = _as_git_reads_them(repo, path, old, new, encoding)
    old_name = _quoted(f"a/{path}")
    new_name = _quoted(f"b/{path}")
    old_lines = io.BytesIO(old).readlines()
    new_lines = io.BytesIO(new).readlines()
    body = b""
    for group in _close_together(line_hunks(old_lines, new_lines), context):
        body += _unified_hunk(old_lines, new_lines, group, context)

    if not _is_text(body):
        header = f"diff --git {old_name} {new_name}\nindex {blob_id(repo, old)}..{blob_id(repo, new)}\n"
        return header + binary_patch_body(old, new)
    if " " in path and not old_name.startswith('"'):
        # A tab shows where such a name ends.
        return f"--- {old_name}\t\n+++ {new_name}\t\n{body.decode()}"
    return f"--- {old_name}\n+++ {new_name}\n{body.decode()}"


def _close_together(hunks: list[Hunk], context: int) -> list[list[Hunk]]:
    """Hunks whose context would overlap are written as one."""
    groups: list[list[Hunk]] = []
    for hunk in hunks:
        if groups and old_slice(hunk).start - old_slice(groups[-1][-1]).stop <= 2 * context:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    return groups


def _unified_hunk(old_lines: list[bytes], new_lines: list[bytes], group: list[Hunk], context: int) -> bytes:
    old_start, old_stop = old_slice(group[0]).start, old_slice(group[-1]).stop
    new_start, new_stop = new_slice(group[0]).start, new_slice(group[-1]).stop
    above = old_lines[max(old_start - context, 0) : old_start]
    while not _is_text(b"".join(above)):
        above.pop(0)
    below = old_lines[old_stop : old_stop + context]
    # With no line below it, Git would take the hunk for the end of the file.
    while len(below) > 1 and not _is_text(b"".join(below)):
        below.pop()

    old_range = git_range(old_start - len(above), len(above) + old_stop - old_start + len(below))
    new_range = git_range(new_start - len(above), len(above) + new_stop - new_start + len(below))
    pieces = [b"@@ -%d,%d +%d,%d @@\n" % (*old_range, *new_range), _marked(b" ", above)]
    position = old_start
    for hunk in group:
        removed = old_slice(hunk)
        pieces.append(_marked(b" ", old_lines[position : removed.start]))
        pieces.append(_marked(b"-", old_lines[removed]))
        pieces.append(_marked(b"+", new_lines[new_slice(hunk)]))
        position = removed.stop
    pieces.append(_marked(b" ", below))
    return b"".join(pieces)


def _marked(sign: bytes, lines: list[bytes]) -> bytes:
    text = b"".join(sign + line for line in lines)
    if text and not text.endswith(b"\n"):
        text += b"\n\\ No newline at end of file\n"
    return text


def _as_git_reads_them(
    repo: Repository, path: str, old: bytes, new: bytes, encoding: str
) -> tuple[bytes, bytes]:
    """Before it applies a patch, Git converts a file as `core.autocrlf` and `working-tree-encoding` say."""
    converted_id = repo.git("hash-object", "--stdin", f"--path={path}", stdin=old, check=False)
    for old_form, new_form in zip(_conversions(old, encoding), _conversions(new, encoding), strict=True):
        if blob_id(repo, old_form) == converted_id.decode().strip():
            return old_form, new_form
    return old, new


def _conversions(content: bytes, encoding: str) -> list[bytes]:
    """All that Git may make of a working file."""
    as_utf8 = decode(content, encoding).text.encode(errors="replace")
    return [content, as_utf8, content.replace(b"\r\n", b"\n"), as_utf8.replace(b"\r\n", b"\n")]


def _is_text(content: bytes) -> bool:
    return b"\0" not in content and content.decode(errors="ignore").encode() == content


def _quoted(name: str) -> str:
    """As Git quotes a name with odd characters."""
    escaped = _NEEDS_ESCAPE.sub(lambda odd: b"\\%03o" % ord(odd[0]), os.fsencode(name)).decode()
    if escaped == name:
        return name
    return f'"{escaped}"'
