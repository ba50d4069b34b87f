"""How the project's other files import a name."""

import posixpath
import re
from contextlib import suppress

from ctxrepair.fix.patch import SourceFile
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.project import Project
from ctxrepair.index.uses.search import files_naming
from ctxrepair.syntax.extract import outline_file
from ctxrepair.syntax.language import Import
from ctxrepair.syntax.outline import Outline
from ctxrepair.text import Unreadable

MOST_FILES = 8  # the nearest ones

_RELATIVE = re.compile(r"from \.|['\"]\.|\b(self|super)::")


def borrowed_import(project: Project, file: SourceFile, name: str) -> str | None:
    """A statement that means the same in this file."""
    snapshot = file.snapshot
    if snapshot is None or file.language.name in ("csharp", "c", "cpp"):  # whose imports name no name
        return None
    paths = files_naming(project, snapshot, read_mentions(project, snapshot), name, file.language.family)
    paths = sorted(
        set(paths) - {file.path}, key=lambda path: (-len(posixpath.commonpath([path, file.path])), path)
    )
    for path, content in snapshot.read_many(paths[:MOST_FILES]).items():
        with suppress(Unreadable):
            outline = outline_file(file.language, path, content or b"")
            is_beside = posixpath.dirname(path) == posixpath.dirname(file.path)
            for item in outline.imported:
                if item.local == name and item.binds and not item.implied:
                    statement = _for_one_name(outline, item)
                    if statement and (is_beside or not _RELATIVE.search(statement)):
                        return statement
    return None


def _for_one_name(outline: Outline, item: Import) -> str | None:
    """The statement of an import, without the other names that it lists."""
    parsed = outline.parsed
    first, last = parsed.line_at(item.span[0]), parsed.line_at(max(item.span[1] - 1, item.span[0]))
    lines = parsed.code.decode(errors="replace").split("\n")[first - 1 : last]
    text = " ".join(" ".join(lines).split())
    if parsed.language.name == "go":
        return "import " + text.removeprefix("import ") if len(lines) == 1 else f'import "{item.module}"'
    if sum(other.span == item.span for other in outline.imported) == 1 and len(lines) == 1:
        return text
    if item.member != item.local:
        return None
    if parsed.language.name == "python":
        return f"{text.partition(' import ')[0]} import {item.local}"
    listed = item.local if parsed.language.name == "rust" else f"{{ {item.local} }}"
    return re.sub(r"(?:\w+, )?\{.*\}", listed, text) if text.count("{") == 1 else None
