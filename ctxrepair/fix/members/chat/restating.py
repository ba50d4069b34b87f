"""Taking off the lines that a model repeated from around the bug, which small models do more often than not.

A closing brace at the end of a reply may be the file's next line or the fix's own, so there can be several
readings. The shortest that parses is taken.
"""

import re
from difflib import SequenceMatcher
from itertools import product

from ctxrepair.fix.members.chat.conversation import END_MARK, START_MARK
from ctxrepair.fix.members.chat.replies import Code
from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.fix.members.replacements import as_replacement
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import Tokens, find_tokens_between_comments

REACH = 200  # lines of the file on each side that a reply may repeat
ANCHOR_TOKENS = 5  # so many, repeated from next to the bug, show where the fix is in the midst of a reply
MOST_OLD_LINES = 3  # that a fix may copy from around it; a reply with more is a rewrite

_MARK = re.compile(rf"\s*(?://|#)\s*({START_MARK}|{END_MARK})\s*")

CodeLines = dict[int, Tokens]  # by row, for the rows that hold more than comments


def replacement_in(syntax: SyntaxCheck, code: Code) -> Lines | None:
    """The bug's new lines. None if the code cannot be placed, or was cut off before the fix had ended."""
    bug = syntax.bug
    marks = {found[1]: row for row, line in enumerate(code.lines) if (found := _MARK.fullmatch(line))}
    lines = ["" if _MARK.fullmatch(line) else line for line in code.lines]
    written = _code_lines(bug, lines)
    first_row = bug.end_line if bug.insert else bug.line - 1
    above = list(_code_lines(bug, bug.lines[max(first_row - REACH, 0) : first_row]).values())
    below = list(_code_lines(bug, bug.lines[bug.end_line : bug.end_line + REACH]).values())

    starts = [marks[START_MARK]] if START_MARK in marks else [*_starts(written, above), 0]
    ends = [marks[END_MARK]] if END_MARK in marks else _ends(written, below, code.is_whole)
    if code.is_whole and END_MARK not in marks:
        ends.append(len(lines))
    readings = [(start, end) for start, end in product(starts, ends) if start <= end]
    header = _header_above(syntax)
    for start, end in sorted(readings, key=lambda reading: reading[1] - reading[0]):
        kept = [tokens for row, tokens in written.items() if start <= row < end]
        if not kept and len(written) == 1:
            continue  # a single line is meant as the fix, even if its neighbour is the same
        if header in kept:
            continue  # the method was written anew, and would stand inside itself
        replacement = as_replacement(bug, "\n".join(lines[start:end]))
        if not _is_rewrite(bug, kept, above, below) and syntax.passes(replacement):
            return replacement
    return None


def _header_above(syntax: SyntaxCheck) -> Tokens:
    """The line that names the method around the bug; empty if there is none above it."""
    bug = syntax.bug
    method = definitions(syntax.parsed).method_at(bug.line)
    if method is None:
        return ()
    lines = _code_lines(bug, bug.lines[method.line - 1 : bug.line - 1]).values()
    return next((line for line in lines if method.name in line), ())


def _code_lines(bug: Bug, lines: Lines | list[str]) -> CodeLines:
    """A model that repeats code often drops its comments or spaces it anew, so lines compare as tokens."""
    text = "\n".join(lines)
    by_row: CodeLines = {}
    row = position = 0
    for token in find_tokens_between_comments(language_named(bug.language), text):
        row += text.count("\n", position, token.end())
        position = token.end()
        by_row[row] = (*by_row.get(row, ()), token[1])
    return by_row


def _starts(written: CodeLines, above: list[Tokens]) -> list[int]:
    """The rows that follow a repetition of the lines just above the bug."""
    rows, lines = list(written), list(written.values())
    return [
        rows[number] + 1
        for number in range(len(lines))
        if _repeats(lines[: number + 1][::-1], above[::-1], may_be_short=True)
    ]


def _ends(written: CodeLines, below: list[Tokens], is_whole: bool) -> list[int]:
    """The rows at which a repetition of the lines just below the bug begins."""
    rows, lines = list(written), list(written.values())
    return [rows[number] for number in range(len(lines)) if _repeats(lines[number:], below, is_whole)]


def _repeats(written: list[Tokens], context: list[Tokens], may_be_short: bool) -> bool:
    """Both lists lead away from the bug. A short repetition counts only if the reply holds no more."""
    same = []
    for line, original in zip(written, context, strict=False):
        if line != original:
            break
        same.append(line)
    is_all = may_be_short and len(same) == len(written)
    is_anchor = sum(map(len, same)) >= ANCHOR_TOKENS and (len(same) > 1 or len(context) == 1)
    return is_all or is_anchor


def _is_rewrite(bug: Bug, kept: list[Tokens], above: list[Tokens], below: list[Tokens]) -> bool:
    """Whether the lines still hold much of their surroundings, which the file would then have twice."""
    own = set(_code_lines(bug, bug.text).values())
    others = [line for line in kept if line not in own and len(line) >= ANCHOR_TOKENS]
    neighbours = above[-len(kept) :] + below[: len(kept)]
    matches = SequenceMatcher(None, others, neighbours, autojunk=False).get_matching_blocks()
    old_lines = sum(match.size for match in matches)
    begins_above = bool(others) and kept[0] == others[0] and kept[0] in above
    return old_lines > (1 if begins_above else MOST_OLD_LINES)
