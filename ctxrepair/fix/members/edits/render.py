"""From a candidate's tokens back to text. What an edit leaves alone keeps its spacing and its comments."""

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.spacing import space_before
from ctxrepair.fix.members.member import Lines
from ctxrepair.syntax.lexer import BREAK, Tokens, is_break
from ctxrepair.syntax.sequences import differences


def render(site: BugSite, candidate: Tokens) -> Lines:
    if not candidate:
        return ()
    writer = _CandidateWriter(site, candidate)
    position = 0
    for start, end, new in differences(site.tokens, candidate):
        writer.keep(position, start)
        writer.replace(start, end, new)
        position = end
    writer.keep(position, len(site.tokens))
    return writer.lines()


class _CandidateWriter:
    """Writes a candidate from left to right. Its methods take positions in the original tokens."""

    def __init__(self, site: BugSite, candidate: Tokens) -> None:
        self.site = site
        self.original = site.tokens
        self.candidate = candidate
        self.written = 0  # how many of the candidate's tokens
        self.text = site.text[: site.offsets[0][0]] if site.offsets else site.text
        self.comments = ""  # with blank lines; they wait for the end of the line

    def keep(self, start: int, end: int) -> None:
        for position in range(start, end):
            if self._are_alike(self.original[position - 1], self.candidate[self.written - 1]):
                self._write_next(gap=self.site.gaps[position - 1])
            else:
                self._write_next(gap=None)
            self.comments += self._comment_after(position)

    def replace(self, start: int, end: int, new: Tokens) -> None:
        for offset, token in enumerate(new):
            if offset == 0 and start < end and self._are_alike(self.original[start], token):
                self._write_next(gap=self.site.gaps[start - 1])
            else:
                self._write_next(gap=None)

        line_is_deleted = False
        for position in range(start, end):
            if not new and is_break(self.original[position]):
                line_is_deleted = True
            comment = self._comment_after(position)
            if line_is_deleted:  # its own comment goes with it, and those on the lines below stay
                _, line_end, lines_below = comment.partition(BREAK)
                comment = line_end + lines_below
            self.comments += comment

    def lines(self) -> Lines:
        return tuple((self.text + self.comments).split(BREAK)[1:])

    def _write_next(self, gap: str | None) -> None:
        """Write the candidate's next token after `gap`, or with None after whatever spacing suits it."""
        token = self.candidate[self.written]
        if is_break(token):
            self.text += self.comments
            self.comments = ""
        elif gap is not None:
            self.text += gap
        elif not is_break(self.candidate[self.written - 1]):
            self.text += space_before(self.site, self.candidate, self.written)
        self.text += token
        self.written += 1

    def _are_alike(self, old: str, new: str) -> bool:
        """Whether one token can take over the other's spacing."""
        return old == new or (self.site.is_name(old) and self.site.is_name(new))

    def _comment_after(self, position: int) -> str:
        ends_line = position + 1 == len(self.original) or is_break(self.original[position + 1])
        return self.site.gaps[position] if ends_line else ""
