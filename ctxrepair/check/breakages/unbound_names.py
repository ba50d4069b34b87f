"""The names that a change makes a file use without binding them anywhere in it. Only the tree is read."""

from collections.abc import Iterator

from ctxrepair.index.mentions import WORD
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.texts import ChangedFile
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.nodes import ancestors
from ctxrepair.syntax.occurrences import Occurrence, Role, find_occurrences
from ctxrepair.syntax.parse import Parsed
from ctxrepair.syntax.recovery import readable

# Names in these belong to a macro, to a tag of HTML or to an annotation's own vocabulary.
_NOT_CODE = (
    "token_tree",
    "attribute_item",
    "inner_attribute_item",
    "ERROR",
    "preproc_ifdef",
    "preproc_defined",
)


def newly_unbound(outlines: ChangedOutlines, file: ChangedFile, cut_off: set[str]) -> Iterator[Occurrence]:
    """The first use of each: on a new line, or anywhere if the change took its import away.

    The names that are `cut_off` came with an import of everything, so nothing bound them before either.
    """
    old, new = outlines.old.parsed, outlines.new.parsed
    language = new.language
    if language.family == "c" and not is_compiled_alone(outlines.path):
        return  # a header may count on what is included before it
    names = cut_off | (outlines.old.imports.keys() - outlines.new.imports.keys())
    for hunk in file.hunks:
        for line in file.new_lines[hunk.new_start - 1 : hunk.new_start - 1 + hunk.new_count]:
            names.update(WORD.findall(line))
    names -= language.keywords | language.builtins

    for name in sorted(filter(str.isidentifier, names)):
        use = _unbound_use(new, name)
        if use and (name in cut_off or not _unbound_use(old, name)) and not readable(new).unread:
            yield use


def binds(parsed: Parsed, name: str, by_import: bool = True) -> bool:
    roles = (Role.BINDING, Role.IMPORT) if by_import else (Role.BINDING,)
    return any(found.role in roles for found in find_occurrences(parsed, [name]))


def has_unseen_receiver(use: Occurrence) -> bool:
    """In a lambda or an extension function of Kotlin, a bare name may be a member of a library's class."""
    for outer in ancestors(use.node):
        is_extension = outer.type == "function_declaration" and any(
            part.type == "." for part in outer.children
        )
        if is_extension or outer.type == "lambda_literal":
            return True
    return False


def is_compiled_alone(path: str) -> bool:
    return path.endswith((".c", ".cc", ".cpp", ".cxx"))


def _unbound_use(parsed: Parsed, name: str) -> Occurrence | None:
    first = None
    for found in find_occurrences(parsed, [name]):
        if found.role in (Role.BINDING, Role.IMPORT):
            return None
        if not first and found.role is Role.BARE and _could_be_imported(parsed.language, parsed.code, found):
            first = found
    return first


def _could_be_imported(language: Language, code: bytes, use: Occurrence) -> bool:
    name, parent = use.name, use.node.parent
    following = code[use.offset + len(name) : use.offset + len(name) + 1]
    if not parent or name.startswith("__") or use.node.type in ("property_identifier", "field_identifier"):
        return False
    if any(outer.type in _NOT_CODE for outer in ancestors(use.node)):
        return False
    is_capitalised = name[:1].isupper()
    match language.name:
        case "java" | "csharp":  # anything but a type may be inherited
            is_called = "invocation" in parent.type and following != b"."
            return is_capitalised and not name.isupper() and not is_called
        case "go":
            return following == b"."
        case "rust":  # a small letter before `::` may start the name of a crate
            return following != b"!" and (is_capitalised or following == b"(")
        case "c" | "cpp":
            return following == b"(" or use.is_type or name.isupper() or "_" in name
        case _:
            return is_capitalised or not parent.type.startswith("jsx_") or parent.type == "jsx_expression"
