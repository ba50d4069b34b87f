"""Edits cut from similar lines of the file and the project."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.syntax.lexer import BREAK, Tokens, nesting, unindented
from ctxrepair.syntax.sequences import DEPTH_CHANGE, differences, lines_of, with_edits

SIMILAR_IN_FILE = 22  # lines, shared out among the bug's
SIMILAR_ELSEWHERE = 14
LONGEST_LINE = 60  # tokens
LONGEST_PIECE = 14
MOST_DIFFERENCES = 5  # lines with more have too little in common to combine them

# For each place in the bug at which a filling may start:
PLACES_READ = 25  # the nearest ones that follow the same tokens
STOPS_READ = 6  # where the filling may end at each of those
ENDS_TRIED = 2  # where it may end in the bug
FILLINGS = 12


class BorrowingFamilies(NamedTuple):
    piece: Family  # for some of a line's differences
    whole_line: Family


FROM_FILE = BorrowingFamilies(Family.FILE_PIECE, Family.FILE_LINE)
FROM_PROJECT = BorrowingFamilies(Family.PROJECT_PIECE, Family.PROJECT_LINE)


def borrow_from_lines(context: BugContext, pool: Pool) -> None:
    corpus = context.corpus
    lines = lines_of(pool.original)
    line_start = 0
    for line in lines:
        in_file = SIMILAR_IN_FILE // len(lines)
        elsewhere = SIMILAR_ELSEWHERE // len(lines)
        for position, likeness in corpus.similar(line, in_file, elsewhere):
            families = FROM_FILE if position < corpus.file_end else FROM_PROJECT
            move_towards(pool, line_start + 1, line[1:], corpus.lines[position][1:], families, likeness)
        line_start += len(line)


def move_towards(
    pool: Pool, start: int, line: Tokens, other: Tokens, families: BorrowingFamilies, strength: float
) -> None:
    """Make the line at `start` more like another: by one difference, two, all but one, or all."""
    if max(len(line), len(other)) > LONGEST_LINE:
        return
    end = start + len(line)
    line_nesting = nesting(line)
    if nesting(other) == line_nesting:
        pool.edit(start, end, other, families.whole_line, strength)

    edits = []
    for edit in differences(line, other):
        _, _, piece = edit
        if len(piece) <= LONGEST_PIECE:
            edits.append(edit)
    counts = [1]
    if len(edits) <= MOST_DIFFERENCES:
        counts.append(2)
        if len(edits) - 1 > 2:
            counts.append(len(edits) - 1)
    for count in counts:
        for chosen in combinations(edits, count):
            edited = with_edits(line, chosen)
            if nesting(edited) == line_nesting:
                pool.edit(start, end, edited, families.piece, strength / count)


def fill_gaps(context: BugContext, pool: Pool) -> None:
    """Between two of the bug's tokens, put what stands between the same tokens elsewhere."""
    tokens = (*unindented(pool.original), BREAK)
    stream = context.corpus.stream
    for start in range(2, len(tokens)):
        ends_by_mark: dict[str, list[int]] = {}
        for end in _stops(tokens, start):
            ends_by_mark.setdefault(tokens[end], []).append(end)

        places = _places_like(context, tokens, start)
        fillings: Counter[tuple[int, Tokens]] = Counter()
        for place in places:
            for stop in _stops(stream, place)[:STOPS_READ]:
                for end in ends_by_mark.get(stream[stop], [])[:ENDS_TRIED]:
                    fillings[end, stream[place:stop]] += 1
        for (end, filling), count in fillings.most_common(FILLINGS):
            pool.edit(start, end, filling, Family.FILLING, count / (len(places) + 1))


def _places_like(context: BugContext, tokens: Tokens, start: int) -> list[int]:
    """The nearest positions in the corpus that follow the same two tokens, or three if those hold no name."""
    lead = tokens[start - 2 : start]
    if not any(map(context.site.is_name, lead)):
        lead = tokens[max(start - 3, 0) : start]
    bug_position = len(context.site.above)
    places = context.corpus.positions_after(lead)
    return sorted(places, key=lambda place: abs(place - bug_position))[:PLACES_READ]


def _stops(tokens: Tokens, start: int) -> list[int]:
    """The positions of the marks before which a balanced run of tokens that begins at `start` can end."""
    stops = []
    depth = 0
    for at, token in enumerate(tokens[start : start + LONGEST_PIECE + 1], start):
        if depth == 0 and not token[0].isalnum():
            stops.append(at)
        depth += DEPTH_CHANGE.get(token, 0)
        if depth < 0 or token == BREAK:
            break
    return stops
