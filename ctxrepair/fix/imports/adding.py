"""Giving patches their imports."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from ctxrepair.fix.imports.standard import standard_imports
from ctxrepair.fix.imports.statements import insertion_of, statement_for
from ctxrepair.fix.members.member import Lines
from ctxrepair.fix.patch import Patch, SourceFile
from ctxrepair.index.project import Project
from ctxrepair.syntax.lexer import Tokens, lex

_QUALIFIERS = (".", "?.", "->", "::")


class Importer:
    """For the patches of one file."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self._standard = {} if file.language.embedded else standard_imports(file.language)
        self._plain_names = {name.lstrip(".:") for name in self._standard}

    def completed(self, patch: Patch) -> Patch:
        """With the standard library's imports for the names that it brings into the file."""
        if self._plain_names.isdisjoint(re.findall(r"\w+", " ".join(patch.replacement))):
            return patch
        new_names = [name for name in self._standard_names(patch.replacement) if name not in self._used]
        statements = {name: statement_for(self.file, self._standard[name]) for name in new_names}
        if self.file.language.family == "c" and '#include "' in self.file.source.text:
            return patch  # one of the project's headers most likely includes it
        return self._with_statements(patch, statements)

    def for_unknown_name(self, patch: Patch, name: str, project: Project) -> Patch | None:
        """With the import of a name that was reported missing, if one is known."""
        from ctxrepair.fix.imports.borrowed import borrowed_import  # which reads other files

        if self.file.language.embedded:
            return None
        statement = borrowed_import(project, self.file, name) if name in self._bare_names(patch.old) else None
        for standard in self._standard_names(patch.old):
            if standard.lstrip(".:") == name:
                statement = statement or statement_for(self.file, self._standard[standard])
        completed = self._with_statements(patch, {name: statement} if statement else {})
        return completed if completed.further else None

    def _with_statements(self, patch: Patch, statements: dict[str, str]) -> Patch:
        edits, imported = [], []
        for name, statement in statements.items():
            edit = insertion_of(self.file, statement)
            if not self._has(statement) and edit not in edits and edit.line <= patch.line:
                edits.append(edit)
                imported.append(name.lstrip(".:"))
        return replace(patch, further=(*patch.further, *edits), imported=(*patch.imported, *imported))

    def _has(self, statement: str) -> bool:
        """That very import, or one of everything from the same package."""
        everything = re.sub(r"(?<=[.:])\w+(;?)$", r"*\1", statement)
        return not {statement, everything}.isdisjoint(map(str.strip, self.file.lines))

    def _bare_names(self, lines: Lines) -> set[str]:
        tokens = lex(self.file.language, lines)
        return {token for before, token in pairwise(tokens) if before not in _QUALIFIERS}

    def _standard_names(self, lines: Lines) -> list[str]:
        """As `standard.txt` spells them. A module counts only where something is taken from it."""
        tokens = (*lex(self.file.language, lines), "")
        names = []
        for at, name in _spellings(tokens):
            item = self._standard.get(name)
            is_module = item is not None and (not item.member or item.module == "std")
            if item and (not is_module or tokens[at + 1] in (".", "::")):
                names.append(name)
        return list(dict.fromkeys(names))

    @cached_property
    def _used(self) -> set[str]:
        """A name that the file has already is in view, or means something else here."""
        return {name for _, name in _spellings(lex(self.file.language, self.file.lines))}


def _spellings(tokens: Tokens) -> Iterator[tuple[int, str]]:
    """Each token with its position, and with the mark before it if that qualifies it."""
    for at, token in enumerate(tokens[1:], 1):
        yield at, tokens[at - 1] + token if tokens[at - 1] in _QUALIFIERS else token
