"""Whether a name that is no longer declared is really gone, or is now provided in some unseen way."""

import re
from collections.abc import Sequence

from ctxrepair.check.breakages.missing_imports import is_used_globally
from ctxrepair.check.breakages.stakes import Removal, definitions_by_name, header_of, says_override
from ctxrepair.check.breakages.unbound_names import binds, is_compiled_alone
from ctxrepair.check.breakages.versions import Versions, is_of_every_object
from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.reading.lines import CLEAR_DEFINITION, definition_level, is_conditional
from ctxrepair.index.uses.reference import Reference, Trait
from ctxrepair.repo.blobs import Hunk
from ctxrepair.syntax.language import EVERYTHING
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.occurrences import Role
from ctxrepair.syntax.outline import Method
from ctxrepair.syntax.recovery import readable

_PROSE = re.compile(
    r"\.(md|rst|adoc|html|[1-9])$|(^|/)(docs?/|CHANGE|NEWS|HISTORY|README|RELEASE)", re.IGNORECASE
)
MAKES_NAMES = re.compile(rb"def __getattr__|globals\(\)|import lombok")
# The index takes a smart pointer for what it points to, so a call of one of these may mean either.
_OF_SMART_POINTERS = ("get", "reset", "release", "swap", "lock", "value")
_NOT_INHERITED = re.compile(r"\b(private|static)\b")


def is_really_gone(versions: Versions, removal: Removal, namesakes: list[Reference]) -> bool:
    """`namesakes` are all the references that were found under its name."""
    file = removal.file
    if len(readable(file.new.parsed).unread) > len(readable(file.old.parsed).unread):
        return False
    if _may_be_misplaced(versions.change, removal):
        return False
    if MAKES_NAMES.search(file.new.parsed.code) and not removal.successor:
        return False
    if any(_may_define(versions.change, removal, reference) for reference in namesakes):
        return False
    if _is_in_view_everywhere(versions.change, removal) or _hid_a_namesake(removal):
        return False
    if removal.owner:
        return _is_member_gone(versions, removal, removal.owner.name)
    return not _passes_on_a_library(removal) and not _is_left_to_the_build(versions.change, removal)


def _may_be_misplaced(change: Change, removal: Removal) -> bool:
    """Where the grammar fails, a definition that stayed may be lost, or seem to have left its namespace."""
    parsed, name = removal.file.new.parsed, removal.name
    lines = change.files[removal.file.path].new_lines
    defining = [line for line in lines if name in line and definition_level(line, name) == CLEAR_DEFINITION]
    if readable(parsed).unread:
        return bool(defining) or (removal.language.family == "c" and binds(parsed, name, by_import=False))
    if removal.language.name == "cpp" and removal.owner:  # a macro may swallow what follows, with no error
        heading = rf"^\w.* {re.escape(removal.owner.name)}::{re.escape(name)}\([^;{{}}]*\{{"
        return bool(re.search(heading.encode(), parsed.code, re.MULTILINE))
    # Kotlin's may take an annotated class for an expression, and report no error.
    is_at_top = removal.language.name == "kotlin" and not removal.owner
    return is_at_top and any(re.match(rf"(\w+ )*class {re.escape(name)}\b", line) for line in defining)


def _may_define(change: Change, removal: Removal, reference: Reference) -> bool:
    """As with `cart.price = 1`, `setattr(cart, "price", 1)` or a macro that the change wrote."""
    if removal.language.dynamic and Trait.ASSIGNED in reference.traits:
        return True
    # C's macros may keep the grammar from seeing the definition in the file that it moved to.
    may_be_home = reference.path == removal.file.path or (
        removal.language.family == "c" and reference.path in change.files
    )
    if not may_be_home or Trait.PROTOTYPE in reference.traits:
        return False
    if removal.language.dynamic and reference.role is Role.TEXT and Trait.WHOLE_STRING in reference.traits:
        return True
    if Trait.LOOSE not in reference.traits or reference.role is Role.TEXT:
        return False
    return reference.role is Role.BINDING or _is_added(change.files[reference.path].hunks, reference.line)


def _is_added(hunks: list[Hunk], line: int) -> bool:
    return any(hunk.new_start <= line < hunk.new_start + hunk.new_count for hunk in hunks)


def _is_member_gone(versions: Versions, removal: Removal, owner: str) -> bool:
    header = header_of(removal.file.old, removal.old) if isinstance(removal.old, Method) else ""
    if says_override(header) or is_of_every_object(removal.name) or _became_property(removal):
        return False
    if removal.language.name == "cpp" and removal.name in _OF_SMART_POINTERS:
        return False
    if removal.language.dynamic and _is_added_to_another_class(versions.change, removal):  # such as a mixin
        return False
    if removal.language.dynamic and not removal.new_name and _is_left_to_heirs(versions, removal.name, owner):
        return False
    if removal.language.name in ("kotlin", "csharp") and _became_extension(versions.change, removal):
        return False
    if not versions.may_inherit(removal.name, owner, removal.file.path):
        return True
    # A library's base class has it only if it was an override, which these cannot have been.
    is_plain_field = not header and not removal.language.dynamic
    return bool(removal.new_name or is_plain_field or _NOT_INHERITED.search(header))


def _became_property(removal: Removal) -> bool:
    """Java reads Kotlin's `size` as `getSize()`, and Kotlin reads Java's `getSize()` as `size`."""
    if removal.language.name != "kotlin":
        return False
    bare = re.sub(r"^[gs]et", "", removal.name).lower()
    names = [definition.name for definition in removal.file.new.declarations]
    names += [definition.name for definition in removal.file.new.methods]
    return bare != removal.name.lower() and bare in map(str.lower, names)


def _is_added_to_another_class(change: Change, removal: Removal) -> bool:
    for file in change.outlines:
        before = {method.local_name for method in file.old.methods}
        for method in file.new.methods:
            if method.name == removal.name and method.scope.is_class and method.local_name not in before:
                return True
    return False


def _is_left_to_heirs(versions: Versions, name: str, owner: str) -> bool:
    """A base class may call a method that only its heirs have."""
    owners = {versions.after.label(method).scope.rpartition(".")[2] for method in versions.after.named(name)}
    return not owners.isdisjoint(versions.family_of(owner))


def _became_extension(change: Change, removal: Removal) -> bool:
    for file in change.outlines:
        before = definitions_by_name(file.old)
        for key, definition in definitions_by_name(file.new).items():
            if definition.name == removal.name and key not in before:
                return True
    return False


def _is_in_view_everywhere(change: Change, removal: Removal) -> bool:
    """For a type of C# that moved to a namespace which no file needs to name."""
    if removal.language.name != "csharp" or not removal.successor or removal.new_name:
        return False
    new_home = change.new_texts.text(removal.successor.path)
    return any(is_used_globally(change, name) for name in re.findall(r"\bnamespace ([\w.]+)", new_home))


def _hid_a_namesake(removal: Removal) -> bool:
    """Without `class Stream : System.IO.Stream`, the name means the library's class."""
    old = removal.old
    if not old or isinstance(old, Method) or removal.language.name != "csharp":
        return False
    heading = removal.file.old.parsed.code[old.start : old.end].partition(b"{")[0]
    return bool(re.search(rf": [\w.]+\.{re.escape(removal.name)}\b".encode(), heading))


def _passes_on_a_library(removal: Removal) -> bool:
    """The file now imports the name, or everything, from something that is out of sight."""
    known = {item.full_name for item in removal.file.old.imported}
    for item in removal.file.new.imported:
        is_new_wildcard = item.local == EVERYTHING and item.full_name not in known
        if item.exports and (item.local == removal.name or is_new_wildcard):
            return True
    return False


def _is_left_to_the_build(change: Change, removal: Removal) -> bool:
    """A macro may become a compiler's flag, and a file a dependency or the output of a step."""
    if removal.file.path not in change.new.blobs and is_provided_by_build(change, removal.file.path):
        return True
    if removal.language.family != "c":
        return False
    # A macro that the code tests for is one that the system may define.
    is_tested = re.search(
        rf"(ifn?def|defined)[ (]+{re.escape(removal.name)}\b".encode(), removal.file.old.parsed.code
    )
    old_lines = change.files[removal.file.path].old_lines
    is_polyfill = (
        removal.old
        and is_compiled_alone(removal.file.path)
        and _is_optional_macro(old_lines, removal.old.line)
    )
    return bool(is_tested or is_polyfill) or _is_added_to_build(change, removal.name)


def _is_optional_macro(lines: Sequence[str], line: int) -> bool:
    return lines[line - 1].lstrip("# \t").startswith("define") and is_conditional(lines, line - 1)


def is_provided_by_build(change: Change, removed_path: str) -> bool:
    folder, _, name = removed_path.rpartition("/")
    stem = name.partition(".")[0]
    without_extension = f"{folder}/{stem}.".lstrip("/")
    for path in change.paths:
        is_template = path.startswith(without_extension) and path not in change.old.blobs
        if is_template and not language_in(change.new, path):  # such as `config.h.in` or `fast.pyx`
            return True
    return _is_added_to_build(change, stem)


def _is_added_to_build(change: Change, word: str) -> bool:
    naming = re.compile(rf"(\b|-D){re.escape(word)}\b")
    for path, file in change.files.items():
        if language_in(change.side_with(path), path) or _PROSE.search(path):
            continue
        mentions_before = naming.findall("\n".join(file.old_lines))
        mentions_after = naming.findall("\n".join(file.new_lines))
        if len(mentions_after) > len(mentions_before):
            return True
    return False
