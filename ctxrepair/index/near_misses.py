"""The errors for a target that names nothing, each with the nearest things that the user may have meant."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

from ctxrepair.errors import CtxError
from ctxrepair.feedback import shell_word
from ctxrepair.index.index import Index
from ctxrepair.index.names import MemberName
from ctxrepair.index.places import Place
from ctxrepair.index.schema import Label
from ctxrepair.repo.snapshot import Snapshot

MOST_CHOICES = 20
MOST_GUESSES = 5
NEAREST_METHODS = 3
CLOSE_ENOUGH = 0.8  # for paths and classes, which share much of their spelling anyway

# Choices are for pasting, so a symbol with anything more in it is listed in quotes.
_PLAIN_SYMBOL = re.compile(r"\w[\w./#-]*(\([\w., \[\]]*\))?")


def unknown_file(snapshot: Snapshot, given: str) -> CtxError:
    name = given.rpartition("/")[2]
    namesakes = [path for path in snapshot.blobs if path.rpartition("/")[2] == name]
    guesses = namesakes[:MOST_GUESSES] or get_close_matches(given, snapshot.blobs, MOST_GUESSES, CLOSE_ENOUGH)
    if not guesses:
        return CtxError(f"there is no file {given}; give a file's path from the current directory")
    choices = [shell_word(snapshot.repo.shown_path(path)) for path in guesses]
    return CtxError(f"there is no file {given}; did you mean:", details=choices)


def unknown_name(index: Index, given: str, wanted: MemberName) -> CtxError:
    methods = index.methods_in(wanted.path) if wanted.path else range(len(index))
    declarations = index.declarations_in(wanted.path) if wanted.path else range(len(index.declaration_file))
    labels = [*map(index.label, methods), *map(index.declaration_label, declarations)]

    nearest = []
    for position in _nearest_labels(labels, wanted):
        if position < len(methods):
            nearest.append(index.method(methods[position]))
        else:
            nearest.append(index.declaration(declarations[position - len(methods)]))
    if not nearest:
        return CtxError(f"there is no method or declaration '{given}'; give Class#member, PATH:LINE or PATH")
    return CtxError(
        f"there is no method or declaration '{given}'; the nearest are:", details=listing(nearest)
    )


def _nearest_labels(labels: list[Label], wanted: MemberName) -> list[int]:
    """Their positions, the nearest first."""
    name = wanted.name
    owner = wanted.owners[-1] if wanted.owners else name  # a lone name may be that of a class
    close_names = get_close_matches(name, {label.name for label in labels}, MOST_GUESSES)
    close_classes = get_close_matches(owner, {label.scope for label in labels}, 1, CLOSE_ENOUGH)
    likeness = {}
    for position, label in enumerate(labels):
        if label.name in close_names or label.scope in close_classes:
            its_owner = label.scope if wanted.owners else owner
            likeness[position] = SequenceMatcher(None, f"{owner}#{name}", f"{its_owner}#{label.name}").ratio()
    return sorted(likeness, key=likeness.__getitem__, reverse=True)[:MOST_GUESSES]


def outside_any_method(index: Index, path: str, line: int) -> CtxError:
    nearest = sorted(index.methods_in(path), key=lambda method: abs(index.methods.line[method] - line))
    if not nearest:
        return CtxError(f"{path}:{line} is not inside any method; name a file that has some")
    choices = listing(map(index.method, nearest[:NEAREST_METHODS]))
    return CtxError(f"{path}:{line} is not inside any method; the nearest are:", details=choices)


def listing(places: Iterable[Place]) -> list[str]:
    """As targets to paste, one a line."""
    symbols = list(dict.fromkeys(place.symbol for place in places))
    lines = []
    for symbol in symbols[:MOST_CHOICES]:
        lines.append(symbol if _PLAIN_SYMBOL.fullmatch(symbol) else shell_word(symbol))
    if len(symbols) > MOST_CHOICES:
        lines.append(f"and {len(symbols) - MOST_CHOICES} more")
    return lines
