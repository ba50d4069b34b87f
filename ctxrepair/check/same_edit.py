"""Making a method's edit in its look-alike too, which keeps its own comments and indentation.

A gap is the text between two tokens: spaces, line ends and comments.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxrepair.check.look_alike import Fit, LookAlike
from ctxrepair.check.token_diff import TokenDiff
from ctxrepair.syntax.compare import Version
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import find_tokens_between_comments, is_word

GUARD_KEYWORDS = frozenset(("if", "return", "null", "None"))  # they look like names, but are valid anywhere


class _Layout(NamedTuple):
    tokens: list[str]
    gaps: list[str]  # before each token, and after the last

    def indent_at(self, token: int) -> str:
        """Of the line that holds a token."""
        while token > 0 and "\n" not in self.gaps[token]:
            token -= 1
        return _indent_after(self.gaps[token])

    def outline(self) -> list[tuple[str, str]]:
        """The first token of each line, with its indentation."""
        gaps = zip(self.gaps, self.tokens, strict=False)
        return [(_indent_after(gap), token) for gap, token in gaps if "\n" in gap]

    def comments(self) -> list[str]:
        return " ".join(self.gaps).split()

    def text(self) -> str:
        return "".join(gap + token for gap, token in zip(self.gaps, [*self.tokens, ""], strict=True))


def with_same_edit(diff: TokenDiff, look_alike: LookAlike, text: str) -> list[str] | None:
    """The look-alike's whole lines after the edit. None unless all of it fits there and makes sense."""
    if not diff.new or look_alike.share_fitting < 1:
        return None
    own = _layout_of(diff.old.language, text)
    new = _layout_of_version(diff.new)
    if new.tokens != diff.new_tokens or _needs_foreign_name(diff, own) or _moves_blocks(diff, new):
        return None
    edited = _spliced(own, look_alike.fits, new)
    if edited.comments() != own.comments():
        return None
    return edited.text().split("\n")


def _needs_foreign_name(diff: TokenDiff, own: _Layout) -> bool:
    """Whether the edit adds a use of a name that the edited method had and this one lacks."""
    only_in_edited = set(diff.old.tokens) - set(own.tokens)
    return any(map(is_word, only_in_edited.intersection(diff.added) - GUARD_KEYWORDS))


def _moves_blocks(diff: TokenDiff, new: _Layout) -> bool:
    """Where indentation has meaning, an edit may be more than its tokens. Then it fails on its own method."""
    if not diff.old.language.indented:
        return False
    in_place = [Fit(splice, splice.start, context=0) for splice in diff.splices]
    return _spliced(_layout_of_version(diff.old), in_place, new).outline() != new.outline()


def _spliced(own: _Layout, fits: Sequence[Fit], new: _Layout) -> _Layout:
    tokens, gaps = list(own.tokens), list(own.gaps)
    for fit in reversed(fits):  # so that the earlier positions stay true
        splice = fit.splice
        start, stop = fit.start, fit.start + splice.removed_count
        own_indent = own.indent_at(max(start - 1, 0))
        new_indent = new.indent_at(max(splice.new_start - 1, 0))
        copied = []
        for gap in new.gaps[splice.new_start : splice.new_stop + 1]:
            copied.append(_reindented(gap, new_indent, own_indent))
        # What lies before and after the method is its own, and counts as a line end.
        if stop == len(own.tokens):
            gaps[stop] += "\n"
            copied[-1] = "\n"
        first_gap = gaps[0]

        gaps[start : stop + 1] = _merged_gaps(gaps[start : stop + 1], copied)
        tokens[start:stop] = new.tokens[splice.new_start : splice.new_stop]
        gaps[0] = first_gap
        if stop == len(own.tokens):
            gaps[-1] = gaps[-1].removesuffix("\n")
    return _Layout(tokens, gaps)


def _merged_gaps(own: list[str], copied: list[str]) -> list[str]:
    """The gaps around and between the new tokens, from those of the removed ones and those of the edit."""
    left, right = own[0], own[-1]
    if len(copied) == 1:  # tokens are only removed
        if "\n" in right:
            return [left.rpartition("\n")[0] + right]
        return [left if "\n" in left else copied[0]]

    if len(own) == 1 and "\n" in left:  # tokens are only added, at a line end
        if "\n" not in copied[-1]:
            return [left, *copied[1:]]
        if "\n" not in copied[0]:
            return [*copied[:-1], left]
        end_of_line, _, rest = left.partition("\n")
        return [end_of_line + copied[0], *copied[1:-1], f"\n{rest}"]

    merged = list(copied)
    for side in (0, -1):
        if "\n" in own[side] and "\n" in copied[side]:
            merged[side] = own[side]
    return merged


def _reindented(gap: str, from_indent: str, to_indent: str) -> str:
    """Blank lines go, as they may be what is left of the edited method's comments."""
    if "\n" not in gap:
        return gap
    indent = _indent_after(gap)
    if indent.startswith(from_indent):
        return "\n" + to_indent + indent.removeprefix(from_indent)
    return "\n" + to_indent[: max(len(to_indent) - len(from_indent) + len(indent), 0)]


def _indent_after(gap: str) -> str:
    last_line = gap.rpartition("\n")[2]
    return last_line.removesuffix(last_line.lstrip())


def _layout_of_version(version: Version) -> _Layout:
    """Its code starts at its first token, so its first line's indentation is put back."""
    file_code, start = version.outline.parsed.code, version.method.start
    first_line = file_code[file_code.rfind(b"\n", 0, start) + 1 : start].decode(errors="replace")
    return _layout_of(version.language, re.sub(r"\S.*", "", first_line) + version.code)


def _layout_of(language: Language, text: str) -> _Layout:
    layout = _Layout([], [])
    position = 0
    for match in find_tokens_between_comments(language, text):
        layout.gaps.append(text[position : match.start()])
        layout.tokens.append(match[0])
        position = match.end()
    layout.gaps.append(text[position:])
    return layout
