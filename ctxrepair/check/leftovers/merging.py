"""From scored leftovers to a short and varied list, with one entry for each place."""

from dataclasses import replace

from ctxrepair.check.leftovers.leftover import Leftover, LineEdits
from ctxrepair.syntax.editing import LineEdit

NEIGHBOURS = 3  # rows; whoever reads one sees the other
# Places that follow from one clue are mostly right or wrong together, so each further one adds less.
REPEAT_DISCOUNT = 0.8
NEARLY_AS_LIKELY = 0.6  # as a share of another's probability


def discount_repeats(leftovers: list[Leftover]) -> None:
    places_of_clue: dict[str, list[Leftover]] = {}
    for leftover in sorted(leftovers, key=lambda leftover: -leftover.score):
        places = places_of_clue.setdefault(leftover.clue, [])
        if not any(_is_covered(leftover, other) for other in places):
            places.append(leftover)
        leftover.score *= REPEAT_DISCOUNT ** (len(places) - 1)


def merge_leftovers(leftovers: list[Leftover], warning_score: float) -> list[Leftover]:
    """The likeliest first. A file stands for its lines, unless one of them warns or is nearly as likely."""
    lines = _merge_neighbours([leftover for leftover in leftovers if leftover.spot.row is not None])
    best_line: dict[str, float] = {}
    for line in lines:
        best_line.setdefault(line.spot.path, line.score)

    files = []
    replaced = set()
    for file in leftovers:
        if file.spot.row is not None:
            continue
        best = best_line.get(file.spot.path, 0)
        if best < min(NEARLY_AS_LIKELY * file.score, warning_score):
            files.append(file)
            replaced.add(file.spot.path)
        elif best < file.score:  # what is left is the chance that another part of the file is meant
            files.append(replace(file, score=file.score - best))
    lines = [line for line in lines if line.spot.path not in replaced]
    return sorted(files + lines, key=lambda leftover: -leftover.score)


def _merge_neighbours(lines: list[Leftover]) -> list[Leftover]:
    """The likeliest of some neighbours speaks for them, and takes the edits of those like it."""
    kept: list[Leftover] = []
    by_path: dict[str, list[Leftover]] = {}
    for line in sorted(lines, key=lambda leftover: -leftover.score):
        in_file = by_path.setdefault(line.spot.path, [])
        leader = next((other for other in in_file if _is_covered(line, other)), None)
        if leader is None:
            kept.append(line)
            in_file.append(line)
        elif _belong_together(leader, line):
            leader.rows = sorted({*leader.all_rows, *line.all_rows})
            leader.edits = _joined(leader.edits, line.edits)
        elif _mends_more(line, leader):
            leader.edits, leader.rows = line.edits, line.rows
            leader.reason, leader.cause = line.reason, line.cause
    return kept


def _is_covered(leftover: Leftover, other: Leftover) -> bool:
    """Whether the other one speaks of its line, or stands beside it."""
    path, row = leftover.spot
    if path != other.spot.path or row is None or other.spot.row is None:
        return False
    return abs(row - other.spot.row) <= NEIGHBOURS or row in other.rows


def _belong_together(leader: Leftover, other: Leftover) -> bool:
    """Whether another line needs the same treatment nearly as surely."""
    is_alike = other.reason.kind == leader.reason.kind and bool(other.edits) == bool(leader.edits)
    return is_alike and other.spot != leader.spot and other.score >= NEARLY_AS_LIKELY * leader.score


def _mends_more(other: Leftover, leader: Leftover) -> bool:
    """Whether another leftover of the same line has the leader's edits, and further ones."""
    is_likely = other.score >= NEARLY_AS_LIKELY * leader.score
    return other.spot == leader.spot and set(other.edits) > set(leader.edits) and is_likely


def _joined(edits: LineEdits, more: LineEdits) -> LineEdits:
    """Without those of `more` that touch a line that is edited already."""
    joined = list(edits)
    for edit in more:
        if not any(_collide(edit, other) for other in joined):
            joined.append(edit)
    return tuple(sorted(joined))


def _collide(first: LineEdit, second: LineEdit) -> bool:
    return first.line <= max(second.line, second.end_line) and second.line <= max(first.line, first.end_line)
