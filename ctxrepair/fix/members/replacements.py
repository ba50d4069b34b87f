"""What a model writes, made into proposals: indented as the file is, and each text once."""

from collections.abc import Sequence
from itertools import pairwise

from ctxrepair.fix.members.member import Ballot, Bug, Lines, Proposal
from ctxrepair.fix.members.windows import excerpt, without_blanks
from ctxrepair.models.spec import ModelSpec, Window
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import is_string, token_spans

USUAL_INDENT_STEP = "    "  # for a file that has no block to show its own


def as_ballot(spec: ModelSpec, bug: Bug, window: Window, proposals: list[Proposal]) -> Ballot:
    """Best first, each text once, and without the bug itself."""
    best: dict[Lines, Proposal] = {}
    for proposal in sorted(proposals, key=lambda proposal: -proposal.score):
        best.setdefault(proposal.replacement, proposal)
    best.pop(bug.text, None)
    return Ballot(spec.name, list(best.values()), str(window), weight=spec.weight)


def as_replacement(bug: Bug, written: str) -> Lines:
    """A model's text as the bug's new lines. Its code is indented as the file is, and its strings stay."""
    lines = _without_blank_ends(written.replace("\r", "").split("\n"))
    starts_in_string = _rows_that_start_in_a_string(bug, lines)
    for row, line in enumerate(lines):
        if row + 1 not in starts_in_string:
            lines[row] = line.rstrip()
    code_rows = [row for row, line in enumerate(lines) if line and row not in starts_in_string]
    for row, indent in zip(code_rows, _indents(bug, [lines[row] for row in code_rows]), strict=True):
        lines[row] = indent + lines[row].lstrip()
    if bug.insert:
        return (*bug.text, *lines)
    return tuple(lines)


def expected_indent(bug: Bug) -> str:
    """Where the first new line starts."""
    buggy = without_blanks(bug.text)
    if buggy and not bug.insert:
        return _indent_of(buggy[0])
    neighbours = excerpt(bug, Window(1, 1))
    line_above = "".join(neighbours.before)
    above = _indent_of(line_above)
    below = _indent_of("".join(neighbours.after))
    if not _opens_block(line_above):
        return above
    if len(below) > len(above):
        return below
    return max(below, above, key=len) + indent_step(bug)


def _without_blank_ends(lines: list[str]) -> list[str]:
    filled = [row for row, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _rows_that_start_in_a_string(bug: Bug, lines: list[str]) -> set[int]:
    if not bug.language:  # a training example names none
        return set()
    text = "\n".join(lines)
    rows: set[int] = set()
    for start, end in token_spans(language_named(bug.language), text):
        if is_string(text[start:end]) and "\n" in text[start:end]:
            rows.update(range(text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 1))
    return rows


def _indents(bug: Bug, lines: list[str]) -> list[str]:
    """Lines in the file's own style move together, and so stay aligned. Others keep only their levels."""
    if not lines:
        return []
    base = expected_indent(bug)
    step = indent_step(bug)
    indents = [_indent_of(line) for line in lines]
    if not indents[0] and _lost_its_indent(lines, base, step):
        indents[0] = base
    is_in_style = set("".join(indents)) <= set(base + step) and _first_step(lines, indents) in (None, step)
    if is_in_style and all(indent.startswith(indents[0]) for indent in indents):
        return [base + indent.removeprefix(indents[0]) for indent in indents]
    levels = sorted(set(map(len, indents)))
    first_level = levels.index(len(indents[0]))
    return [shifted(base, step, levels.index(len(indent)) - first_level) for indent in indents]


def _lost_its_indent(lines: list[str], base: str, step: str) -> bool:
    """Models often drop the indentation of their first line alone."""
    least_below = base + step if _opens_block(lines[0]) else base
    below = lines[1:]
    return bool(below) and below[0].startswith(least_below) and all(line.startswith(base) for line in below)


def shifted(indent: str, step: str, levels: int) -> str:
    if levels >= 0:
        return indent + step * levels
    return indent[: max(len(indent) + len(step) * levels, 0)]


def indent_step(bug: Bug) -> str:
    lines = without_blanks(bug.lines)
    return _first_step(lines, [_indent_of(line) for line in lines]) or USUAL_INDENT_STEP


def _first_step(lines: Sequence[str], indents: list[str]) -> str | None:
    """What is added to the indentation after a line that opens a block."""
    for above, (outer, inner) in zip(lines, pairwise(indents), strict=False):
        if _opens_block(above) and inner != outer and inner.startswith(outer):
            return inner.removeprefix(outer)
    return None


def _opens_block(line: str) -> bool:
    return line.rstrip().endswith((":", "{"))


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
