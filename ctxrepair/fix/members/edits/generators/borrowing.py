"""Edits cut from similar lines of the file and the project, and from recent changes."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import combinations

from ctxrepair.fix.members.edits.context.corpus import LONGEST_REWRITE, Corpus, closest_line, lines_of
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.lexer import BREAK, CLOSERS, OPENERS, TokenEdit, Tokens, nesting, unindented

SIMILAR_IN_FILE = 22
SIMILAR_ELSEWHERE = 14
LONGEST_LINE = 60  # tokens
LONGEST_PIECE = 14
MOST_BLOCKS = 5
FILLINGS = 6  # for each place


def blocks(old: Tokens, new: Tokens) -> list[TokenEdit]:
    """The separate places at which two sequences differ."""
    start, end, middle = difference(old, new)
    if not set(middle).intersection(old[start:end]):
        return [(start, end, middle)] if middle or start < end else []
    opcodes = SequenceMatcher(None, old[start:end], middle, autojunk=False).get_opcodes()
    return [(start + a, start + b, middle[c:d]) for tag, a, b, c, d in opcodes if tag != "equal"]


def with_blocks(old: Tokens, chosen: tuple[TokenEdit, ...]) -> Tokens:
    for start, end, new in reversed(chosen):
        old = old[:start] + new + old[end:]
    return old


def borrow_from_lines(clues: Corpus, pool: Pool) -> None:
    lines, offset = lines_of(pool.original), 0
    for line in lines:
        counts = (SIMILAR_IN_FILE // len(lines), SIMILAR_ELSEWHERE // len(lines))
        for position, likeness in clues.similar(line, *counts):
            in_file = position < clues.file_size
            families = (
                (Family.FILE_PIECE, Family.FILE_LINE)
                if in_file
                else (Family.PROJECT_PIECE, Family.PROJECT_LINE)
            )
            _move_towards(pool, offset + 1, line[1:], clues.lines[position][1:], families, likeness)
        offset += len(line)


def fill_gaps(clues: Corpus, pool: Pool) -> None:
    """Between two of the bug's tokens, put what stands between the same tokens elsewhere."""
    tokens, stream = (*unindented(pool.original), BREAK), clues.stream
    origin = len(clues.site.above)
    for start in range(2, len(tokens)):
        lead = tokens[start - 2 : start]
        if not any(map(clues.site.is_name, lead)):
            lead = tokens[max(start - 3, 0) : start]
        places = sorted(clues.positions_after(lead), key=lambda at: abs(at - origin))[:25]
        stops = _stops(tokens, start)
        fillings = Counter(
            (end, stream[at:stop])
            for at in places
            for stop in _stops(stream, at)[:6]
            for end in [end for end in stops if tokens[end] == stream[stop]][:2]
        )
        for (end, filling), count in fillings.most_common(2 * FILLINGS):
            pool.edit(start, end, filling, Family.FILLING, count / (len(places) + 1))


def borrow_from_history(clues: Corpus, pool: Pool) -> None:
    tokens = pool.original
    first = next(iter(lines_of(tokens)), ())[1:]
    for rank, (former, _) in enumerate(clues.former_lines, 1):
        if former:
            _move_towards(pool, 1, first, former, (Family.FORMER, Family.FORMER), 1 / rank)
    names = {token for token in tokens if clues.site.is_name(token)}
    for old, new, age, _ in clues.rewrites:
        if tuple(token for line in new for token in line) == tokens:
            pool.offer(tuple(token for line in old for token in line), Family.FORMER, 2)
        for line in old[:LONGEST_REWRITE] if new else ():
            if not names.isdisjoint(line) and len(line) <= LONGEST_LINE:
                _repeat(pool, line[1:], closest_line(line[1:], new[:LONGEST_REWRITE])[1:], 1 / (age + 1))


def _repeat(pool: Pool, old: Tokens, new: Tokens, strength: float) -> None:
    """Make here the change that turned one line into another, wherever its old tokens occur."""
    tokens, changes = pool.original, blocks(old, new)
    if len(changes) > MOST_BLOCKS:
        return
    for start, end, piece in dict.fromkeys([*changes, difference(old, new)]):
        # An insertion is found by the token before it, and by the one after.
        for left, right in ((0, 0),) if start < end else ((1, 0), (0, 1)):
            wanted = old[max(start - left, 0) : end + right]
            if len(piece) > LONGEST_PIECE or not wanted or nesting(piece) != nesting(old[start:end]):
                continue
            for at in range(1, len(tokens)):
                if tokens[at] == wanted[0] and tokens[at : at + len(wanted)] == wanted:
                    pool.edit(at + left, at + len(wanted) - right, piece, Family.REPEATED, strength)


def _move_towards(
    pool: Pool, offset: int, line: Tokens, model: Tokens, families: tuple[Family, Family], strength: float
) -> None:
    """Take over one or two of the differences from the model line, or all of them but one."""
    if max(len(line), len(model)) > LONGEST_LINE:
        return
    changes, shape, end = blocks(line, model), nesting(line), offset + len(line)
    if nesting(model) == shape:
        pool.edit(offset, end, model, families[1], strength)
    changes = [change for change in changes if len(change[2]) <= LONGEST_PIECE]
    sizes = {1, 2, len(changes) - 1} if len(changes) <= MOST_BLOCKS else {1}
    for size in sorted(sizes - {0, -1}):
        for chosen in combinations(changes, size):
            changed = with_blocks(line, chosen)
            if nesting(changed) == shape:
                pool.edit(offset, end, changed, families[0], strength / size)


def _stops(tokens: Tokens, start: int) -> list[int]:
    """Where a balanced run of tokens that begins at `start` can end."""
    found, depth = [], 0
    for at in range(start, min(start + LONGEST_PIECE + 1, len(tokens))):
        token = tokens[at]
        if not depth and not token[0].isalnum():
            found.append(at)
        depth += (token in OPENERS) - (token in CLOSERS)
        if depth < 0 or token == BREAK:
            break
    return found
