"""Making a warning, and the edit that goes with a new name."""

from collections.abc import Iterable, Sequence

from ctxrepair.check.change import Change
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.impact.wording import sentences
from ctxrepair.index.places import Place
from ctxrepair.syntax.editing import LineEdit
from ctxrepair.syntax.embedded import code_lines
from ctxrepair.syntax.languages import language_in

# These are choices, not measured chances.
CERTAIN_SCORE = 0.99  # above every other source's, and short of 1 since a link may be wrong
DOUBT_SCORE = 0.6
THRESHOLDS = {"high": 0.0, "normal": 0.0, "low": CERTAIN_SCORE}


def warning(
    place: Place,
    line: int,
    target: Place,
    kind: ReasonKind,
    *,
    certain: bool,
    names: tuple[str, ...] = (),
    edits: Sequence[LineEdit] = (),
) -> Result:
    reasons = (Reason(kind, Location(place.path, line), names),)
    score = CERTAIN_SCORE if certain else DOUBT_SCORE
    return Result(
        place, score, target, sentences(reasons), reason_details=reasons, certain=certain, edits=tuple(edits)
    )


def renaming(
    change: Change, path: str, places: Iterable[tuple[int, int]], old_name: str, new_name: str
) -> list[LineEdit]:
    """For a name at some lines and byte columns. Empty unless all of them can be edited."""
    lines = change.new_texts.lines(path)
    language = language_in(change.new, path)
    if not lines or not language:
        return []
    _, code = code_lines(language, lines)
    old, new = old_name.encode(), new_name.encode()

    edited: dict[int, bytes] = {}
    for line, column in sorted(set(places), reverse=True):
        text = edited.get(line, lines[line - 1].encode(errors="surrogateescape"))
        if code[line - 1] != lines[line - 1] or not text.startswith(old, column):
            return []
        edited[line] = text[:column] + new + text[column + len(old) :]

    edits = []
    for line, text in sorted(edited.items()):
        edits.append(LineEdit(path, line, line, (text.decode(errors="surrogateescape"),)))
    return edits
