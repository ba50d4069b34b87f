"""Definitions and imports whose last use the change took away."""

import re
from collections.abc import Iterator

from ctxrepair.check.leftovers.leftover import Leftover, Spot
from ctxrepair.check.leftovers.names.dropped import DroppedName
from ctxrepair.check.leftovers.names.mending import drop_import
from ctxrepair.check.leftovers.names.stale import NameMention, dropped_name_features, mentions_of
from ctxrepair.check.leftovers.reading.lines import (
    CLEAR_DEFINITION,
    find_whole,
    is_comment,
    is_import,
    line_features,
)
from ctxrepair.check.leftovers.reading.paths import FileKind, stem_of
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.impact.reasons import Reason, ReasonKind

MOST_DEFINITIONS = 3  # such as a prototype, a body, and one more for another platform
MOST_ROWS_IN_OWN_FILE = 6
LONGEST_IMPORT = 40  # lines
LINES_OF_IMPORTS = 120  # at the start of a file
_PLAIN_IMPORT = re.compile(r"(?:import .*\.(?=\w+;)|import |from \S+ import )(\w+);?")
_AFTER_BOUND_NAME = re.compile(r"""\s*([,;})=]|$|from\b|"$| ")""")
_KEPT_ON_PURPOSE = re.compile(
    r"^from __future__ |\bimport (\w+) as \1\b|noqa|nolint|eslint-disable|unused-import"
)
_HIDING_WORDS = frozenset(("private", "static", "let", "var", "const", "val", "#define"))
_SHOWING_WORDS = frozenset(("public", "protected", "export", "pub", "override", "extern"))


def find_unused(dropped: DroppedName, search: TextSearch) -> Iterator[Leftover]:
    if dropped.old_path or dropped.respelled:
        return
    # What nothing in the project uses, or else what nothing in a file that lost a use does.
    everywhere = mentions_of(dropped, dropped.paths, search)
    found = []
    if not search.diff.added_names[dropped.name]:
        found = _only_definitions(dropped, everywhere, search)
    if found and not _is_test_itself(found[0], dropped, search):
        yield _leftover(dropped, found, everywhere, search, in_project=True)
    for path in dropped.lost_by:
        if len(search.rows_with(path, dropped.name)) > MOST_ROWS_IN_OWN_FILE:
            continue
        in_file = mentions_of(dropped, [path], search)
        own = _only_definitions(dropped, in_file, search)
        if len(own) == 1 and own != found[:1]:
            yield _leftover(dropped, own, in_file, search, in_project=False)


def _only_definitions(
    dropped: DroppedName, mentions: list[NameMention], search: TextSearch
) -> list[NameMention]:
    """The mentions that define or import the name. None, if anything but a comment or the docs uses it."""
    definitions = []
    for mention in mentions:
        kind = search.diff.kind_of(mention.path)
        is_definition = mention.level or _is_imported(dropped.name, mention, search)
        if is_definition and kind != FileKind.DOCS:
            definitions.append(mention)
        elif kind != FileKind.DOCS and not is_comment(search.lines(mention.path)[mention.row]):
            return []
    if len(definitions) > MOST_DEFINITIONS or any(_needs_no_use(each, search) for each in definitions):
        return []
    if any(search.diff.is_written(mention.path, mention.row) for mention in definitions):
        return []
    return definitions


def _needs_no_use(definition: NameMention, search: TextSearch) -> bool:
    """An import that is there for its effect, or to pass the name on."""
    line = search.lines(definition.path)[definition.row]
    is_exported = is_import(line) and definition.path.endswith("__init__.py")
    return is_exported or bool(_KEPT_ON_PURPOSE.search(line))


def _is_test_itself(definition: NameMention, dropped: DroppedName, search: TextSearch) -> bool:
    """A test's runner finds it by its name, and needs no use of it."""
    is_named_so = dropped.name == stem_of(definition.path) or dropped.name.lower().startswith("test")
    return is_named_so and search.diff.kind_of(definition.path) == FileKind.TEST


def _is_imported(name: str, mention: NameMention, search: TextSearch) -> bool:
    """Whether an import of one line or of several binds the name there."""
    if search.diff.kind_of(mention.path) not in (FileKind.CODE, FileKind.TEST):
        return False
    lines = search.lines(mention.path)
    line = lines[mention.row]
    if not _AFTER_BOUND_NAME.match(line, find_whole(line, name) + len(name)):
        return False
    if is_import(line):
        return not line.lstrip().startswith(("#", "using", "pub "))  # these bind no name for this file alone
    for above in reversed(lines[max(mention.row - LONGEST_IMPORT, 0) : mention.row]):
        if not above.endswith(","):
            return is_import(above) and above.endswith(("(", "{"))
    return False


def _leftover(
    dropped: DroppedName,
    definitions: list[NameMention],
    mentions: list[NameMention],
    search: TextSearch,
    in_project: bool,
) -> Leftover:
    definition = definitions[0]
    path, row = definition.path, definition.row
    lines = search.lines(path)
    modifiers = set(lines[row].partition(dropped.name)[0].split())
    is_imported = _is_imported(dropped.name, definition, search)

    features = dropped_name_features(dropped, mentions, search)
    features |= line_features("spot", lines[row], dropped.name)
    features["unused"] = 1
    features["unused_in_project"] = in_project and len(dropped.paths) >= dropped.holders
    features["spot_import"] = is_imported
    features["definitions"] = len(definitions)
    features["name_rows"] = len(search.rows_with(path, dropped.name))
    features["spot_public"] = bool(modifiers & _SHOWING_WORDS)
    features["spot_private"] = bool(modifiers & _HIDING_WORDS) or dropped.name.startswith("_")
    features["already_unused"] = _count_unused_imports(path, search)
    features["use_removed"] = dropped.level < CLEAR_DEFINITION

    reason = Reason(ReasonKind.LAST_USE_GONE, names=(dropped.name,))
    cause = dropped.lost_by.get(path, dropped.cause)
    leftover = Leftover(Spot(path, row), cause, dropped.name, reason, features)
    if is_imported and features["name_rows"] == 1:
        leftover.edits = drop_import(path, lines[row], row, dropped.name)
    return leftover


def _count_unused_imports(path: str, search: TextSearch) -> int:
    """Of those that the change did not affect. Whoever keeps some does not mind one more."""
    count = 0
    for line in search.lines(path)[:LINES_OF_IMPORTS]:
        bound = _PLAIN_IMPORT.fullmatch(line)
        if bound and not _KEPT_ON_PURPOSE.search(line) and not search.diff.removed_names[bound[1]]:
            count += len(search.rows_with(path, bound[1])) == 1
    return count
