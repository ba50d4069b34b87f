"""The names by which a dismissal knows a place. None holds a line number, so each outlives moved lines.

A method or a declaration goes by its symbol, a file by its path, and any other line by its path and a
checksum of its text, as in `README.md@1f0c9a7e`.
"""

import re
import zlib
from collections.abc import Sequence

from ctxrepair.check.change import Change
from ctxrepair.check.dismissals import Pair, pair_of, without_parameters
from ctxrepair.impact.report import Result
from ctxrepair.index.places import PlaceKind

LINE_NAME = re.compile(r"(?P<path>.+)@[0-9a-f]{8}", re.DOTALL)


def line_name(path: str, text: str) -> str:
    """Spacing does not count, so that a line can be indented anew."""
    checksum = zlib.crc32("".join(text.split()).encode(errors="replace"))
    return f"{path}@{checksum:08x}"


def names_to_dismiss(warning: Result, lines: Sequence[str]) -> tuple[str, str]:
    """Its target's and its own. `lines` are those of its file."""
    target, place = warning.target, warning.method
    # A line that was edited has another text with each change, so there the whole file stands for it.
    target_name = without_parameters(target.symbol) if target.is_named else target.path
    if place.is_named:
        return target_name, without_parameters(place.symbol)
    if place.kind is PlaceKind.FILE or place.line > len(lines):
        return target_name, place.path
    return target_name, line_name(place.path, lines[place.line - 1])


def pairs_that_silence(warning: Result, change: Change) -> set[Pair]:
    """That of `names_to_dismiss`, and the others that a user may have given for the same two places."""
    target, place = warning.target, warning.method
    lines = change.new_texts.lines(place.path) or ()
    target_name, place_name = names_to_dismiss(warning, lines)
    target_names = {target_name, target.symbol}
    place_names = {place_name}

    if target.kind is not PlaceKind.FILE:
        target_names |= _line_names(target.path, change.new_texts.lines(target.path) or (), [target.line])
    if place.kind is not PlaceKind.FILE:
        place_names |= _line_names(place.path, lines, [place.line, warning.line])
    if not warning.certain:  # or else dismissing a hint about two files would hide broken code in them
        target_names.add(target.path)
        place_names.add(place.path)

    pairs = set()
    for first in target_names:
        for second in place_names:
            pairs.add(pair_of(first, second))
    return pairs


def _line_names(path: str, lines: Sequence[str], numbers: list[int]) -> set[str]:
    return {line_name(path, lines[number - 1]) for number in numbers if 0 < number <= len(lines)}
