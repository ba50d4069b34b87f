"""What a model writes, made into proposals: indented as the file is, and each text once."""

from itertools import pairwise

from ctxrepair.fix.members.member import Ballot, Bug, Lines, Proposal
from ctxrepair.fix.members.windows import excerpt, without_blanks
from ctxrepair.models.spec import Window

USUAL_INDENT_STEP = "    "  # for a file that has no block to show its own


def as_ballot(member: str, bug: Bug, window: Window, proposals: list[Proposal]) -> Ballot:
    """Best first, each text once, and without the bug itself."""
    best: dict[Lines, Proposal] = {}
    for proposal in sorted(proposals, key=lambda proposal: -proposal.score):
        best.setdefault(proposal.replacement, proposal)
    best.pop(bug.text, None)
    return Ballot(member, list(best.values()), str(window))


def as_replacement(bug: Bug, written: str) -> Lines:
    """A model's text as the bug's new lines. Only the order of its levels of indentation is kept."""
    lines = without_blanks(line.rstrip() for line in written.replace("\r", "").split("\n"))
    base = expected_indent(bug)
    step = _indent_step(bug)
    widths = _indent_widths(lines, base)
    levels = sorted(set(widths))
    indented = []
    for line, width in zip(lines, widths, strict=True):
        depth = levels.index(width) - levels.index(widths[0])
        indented.append(_shifted(base, step, depth) + line.lstrip())
    if bug.insert:
        return (*bug.text, *indented)
    return tuple(indented)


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
    return max(below, above, key=len) + _indent_step(bug)


def _indent_widths(lines: Lines, base: str) -> list[int]:
    """Models often drop the indentation of their first line alone, which is made good here."""
    widths = [len(_indent_of(line)) for line in lines]
    if len(lines) > 1 and widths[0] == 0 and all(line.startswith(base) for line in lines[1:]):
        widths[0] = len(base)
    return widths


def _shifted(indent: str, step: str, levels: int) -> str:
    if levels >= 0:
        return indent + step * levels
    return indent[: max(len(indent) + len(step) * levels, 0)]


def _indent_step(bug: Bug) -> str:
    """What the file adds to its indentation after a line that opens a block."""
    for above, below in pairwise(without_blanks(bug.lines)):
        outer = _indent_of(above)
        inner = _indent_of(below)
        if _opens_block(above) and inner != outer and inner.startswith(outer):
            return inner.removeprefix(outer)
    return USUAL_INDENT_STEP


def _opens_block(line: str) -> bool:
    return line.rstrip().endswith((":", "{"))


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
