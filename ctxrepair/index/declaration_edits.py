"""The types, fields and constants that differ between two versions of a file."""

from dataclasses import dataclass

from ctxrepair.index.index import Index
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.syntax.lexer import find_tokens_between_comments
from ctxrepair.syntax.outline import Declaration, DeclarationKind, Outline


@dataclass(frozen=True)
class DeclarationEdit:
    """An added declaration has no `old` version, and a removed one no `new`."""

    path: str
    old: Declaration | None
    new: Declaration | None


def declaration_edits_in(outlines: ChangedOutlines) -> list[DeclarationEdit]:
    """Comments and formatting are no edits. A type is edited only if its heading is."""
    before, after = declarations_by_name(outlines.old), declarations_by_name(outlines.new)
    edits = []
    for name, old in before.items():
        new = after.get(name)
        if not new or _tokens(outlines.old, old) != _tokens(outlines.new, new):
            edits.append(DeclarationEdit(outlines.path, old, new))
    edits += [DeclarationEdit(outlines.path, None, new) for name, new in after.items() if name not in before]
    return edits


def locate_declaration(index: Index, path: str, declaration: Declaration) -> int | None:
    """Its number in the index of the snapshot that it comes from."""
    for number in index.declarations_named(declaration.name):
        if number in index.declarations_in(path) and index.declarations.line[number] == declaration.line:
            return number
    return None


def declarations_by_name(outline: Outline) -> dict[str, Declaration]:
    """A prototype is left to the method that it announces."""
    declarations = {}
    for declaration in outline.declarations:
        if declaration.kind != DeclarationKind.PROTOTYPE:
            declarations[declaration.local_name] = declaration
    return declarations


def _tokens(outline: Outline, declaration: Declaration) -> list[str]:
    language = outline.parsed.language
    code = outline.parsed.code[declaration.start : declaration.end].decode(errors="replace")
    if declaration.kind == DeclarationKind.TYPE:
        code = code.partition(":\n" if language.indented else "{")[0]
    tokens = [match[1] for match in find_tokens_between_comments(language, code)]
    return [token.replace("'", '"') for token in tokens if token != ","]
