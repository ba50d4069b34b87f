"""Diffs that `git apply` accepts, as text that JSON can carry."""

import base64
import os
import re
import zlib

from ctxrepair.repo.blobs import blob_id
from ctxrepair.repo.git import Repository
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.text import decode

CONTEXT_LINES = 3
BYTES_PER_BINARY_LINE = 52


def git_diff(repo: Repository, path: str, old: bytes, new: bytes, encoding: str) -> str:
    """A unified diff, or Git's binary form where the lines that it would have to quote are not UTF-8."""
    if not _is_text(old):
        old, new = _as_git_reads_them(repo, path, old, new, encoding)
    names = [_quoted(f"{side}/{path}") for side in "ab"]
    if (hunk := _hunk(old, new)) is not None:
        tab = "\t" * (" " in path and not names[0].startswith('"'))  # shows where the name ends
        return f"--- {names[0]}{tab}\n+++ {names[1]}{tab}\n{hunk}"
    header = f"diff --git {names[0]} {names[1]}\nindex {blob_id(repo, old)}..{blob_id(repo, new)}\n"
    return f"{header}GIT binary patch\n{_literal(new)}\n{_literal(old)}\n"


def _hunk(old: bytes, new: bytes) -> str | None:
    before, after = (re.findall(rb".*\n|.+", content) for content in (old, new))
    first, last = common_ends(before, after)
    removed, added = before[first : len(before) - last], after[first : len(after) - last]
    above, below = before[max(first - CONTEXT_LINES, 0) : first], before[len(before) - last :][:CONTEXT_LINES]
    while not all(map(_is_text, above)):
        above.pop(0)
    # With no line below it, Git would take the hunk for the end of the file.
    while len(below) > 1 and not all(map(_is_text, below)):
        below.pop()
    marked = [(" ", above), ("-", removed), ("+", added), (" ", below)]
    if not all(_is_text(line) for _, lines in marked for line in lines):
        return None
    sizes = [len(above) + len(changed) + len(below) for changed in (removed, added)]
    old_span, new_span = (f"{first - len(above) + bool(size)},{size}" for size in sizes)
    body = "".join(
        sign + line.decode() + ("" if line.endswith(b"\n") else "\n\\ No newline at end of file\n")
        for sign, lines in marked
        for line in lines
    )
    return f"@@ -{old_span} +{new_span} @@\n{body}"


def _as_git_reads_them(
    repo: Repository, path: str, old: bytes, new: bytes, encoding: str
) -> tuple[bytes, bytes]:
    """Before it applies a patch, Git converts a file as `core.autocrlf` and `working-tree-encoding` say."""
    stored = repo.git("hash-object", "--stdin", f"--path={path}", stdin=old, check=False).decode().strip()
    old_text, new_text = decode(old, encoding).text, decode(new, encoding).text
    forms = [(old, new), (old_text.encode(errors="replace"), new_text.encode(errors="replace"))]
    forms += [(first.replace(b"\r\n", b"\n"), second.replace(b"\r\n", b"\n")) for first, second in forms]
    return next((form for form in forms if blob_id(repo, form[0]) == stored), (old, new))


def _is_text(content: bytes) -> bool:
    return b"\0" not in content and content.decode(errors="ignore").encode() == content


def _literal(content: bytes) -> str:
    packed, lines = zlib.compress(content), [f"literal {len(content)}\n"]
    for start in range(0, len(packed), BYTES_PER_BINARY_LINE):
        chunk = packed[start : start + BYTES_PER_BINARY_LINE]
        length = chr(ord("A") + len(chunk) - 1) if len(chunk) <= 26 else chr(ord("a") + len(chunk) - 27)
        lines.append(f"{length}{base64.b85encode(chunk, pad=True).decode()}\n")
    return "".join(lines)


def _quoted(name: str) -> str:
    """As Git quotes a name with odd characters."""
    raw = os.fsencode(name)
    escaped = "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in raw
    )
    return name if escaped == name else f'"{escaped}"'
