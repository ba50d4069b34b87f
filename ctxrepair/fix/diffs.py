"""Diffs that `git apply` accepts, as text that JSON can carry.

The unified hunk is written here and not by Git, because JSON carries only Unicode: the context must shrink,
on either side alone, to leave out neighbours that are not UTF-8.
"""

import os
import re

from ctxrepair.repo.blobs import blob_id
from ctxrepair.repo.diffs import binary_patch_body
from ctxrepair.repo.git import Repository
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.text import decode

CONTEXT_LINES = 3

_LINE_WITH_ITS_END = re.compile(rb".*\n|.+")
_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]')


def git_diff(repo: Repository, path: str, old: bytes, new: bytes, encoding: str) -> str:
    """A unified diff, or Git's binary form where the lines that it would have to quote are not UTF-8."""
    if not _is_text(old):
        old, new = _as_git_reads_them(repo, path, old, new, encoding)
    old_name = _quoted(f"a/{path}")
    new_name = _quoted(f"b/{path}")
    hunk = _hunk(old, new)
    if hunk is None:
        header = f"diff --git {old_name} {new_name}\nindex {blob_id(repo, old)}..{blob_id(repo, new)}\n"
        return header + binary_patch_body(old, new)
    if " " in path and not old_name.startswith('"'):
        # A tab shows where such a name ends.
        return f"--- {old_name}\t\n+++ {new_name}\t\n{hunk}"
    return f"--- {old_name}\n+++ {new_name}\n{hunk}"


def _hunk(old: bytes, new: bytes) -> str | None:
    """One hunk from the first change to the last. None if it would have to hold what is not text."""
    old_lines = _LINE_WITH_ITS_END.findall(old)
    new_lines = _LINE_WITH_ITS_END.findall(new)
    same_before, same_after = common_ends(old_lines, new_lines)
    removed = old_lines[same_before : len(old_lines) - same_after]
    added = new_lines[same_before : len(new_lines) - same_after]

    above = old_lines[:same_before][-CONTEXT_LINES:]
    while not _is_text(b"".join(above)):
        above.pop(0)
    below = old_lines[len(old_lines) - same_after :][:CONTEXT_LINES]
    # With no line below it, Git would take the hunk for the end of the file.
    while len(below) > 1 and not _is_text(b"".join(below)):
        below.pop()

    body = b"".join(
        [_marked(b" ", above), _marked(b"-", removed), _marked(b"+", added), _marked(b" ", below)]
    )
    if not _is_text(body):
        return None
    skipped = same_before - len(above)
    context = len(above) + len(below)
    old_range = _line_range(skipped, context + len(removed))
    new_range = _line_range(skipped, context + len(added))
    return f"@@ -{old_range} +{new_range} @@\n{body.decode()}"


def _marked(sign: bytes, lines: list[bytes]) -> bytes:
    text = b"".join(sign + line for line in lines)
    if text and not text.endswith(b"\n"):
        text += b"\n\\ No newline at end of file\n"
    return text


def _line_range(skipped: int, count: int) -> str:
    """An empty range is named by the line before it."""
    if count == 0:
        return f"{skipped},0"
    return f"{skipped + 1},{count}"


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
