"""A few words on what a replacement changes, and where in its lines."""

from typing import NamedTuple

from ctxrepair.feedback import plural
from ctxrepair.fix.members.edits.context.corpus import lines_of
from ctxrepair.fix.members.edits.generators.borrowing import blocks
from ctxrepair.fix.members.member import Lines
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, TokenEdit, Tokens, is_break, nesting, token_spans, without_breaks

LONGEST_QUOTE = 22  # characters; two of them and a label fit 80 columns

Span = tuple[int, int]


class Passage(NamedTuple):
    """Lines, each behind an LF, and their tokens."""

    text: str
    spans: list[Span]
    tokens: Tokens

    @classmethod
    def of(cls, language: Language, lines: Lines) -> "Passage":
        text = "".join(BREAK + line for line in lines)
        spans = token_spans(language, text)
        return cls(text, spans, tuple(text[start:end] for start, end in spans))

    def reach(self, start: int, end: int) -> Span:
        """The characters of some tokens."""
        return (self.spans[start][0], self.spans[end - 1][1]) if start < end else (0, 0)

    def quote(self, start: int, end: int, longest: int = 2 * LONGEST_QUOTE) -> str:
        text = " ".join(self.text[slice(*self.reach(start, end))].split()).strip(", ") or ","
        return f"`{text if len(text) <= longest else text[: longest - 3] + '...'}`"


def changed_spans(old: Passage, new: Passage) -> tuple[list[Span], list[Span]]:
    """The characters that go from the old text, and those that come into the new."""
    pairs = _aligned(blocks(old.tokens, new.tokens))
    return [old.reach(*each) for each, _ in pairs], [new.reach(*each) for _, each in pairs]


def describe(language: Language, old_lines: Lines, new_lines: Lines) -> str:
    old, new = Passage.of(language, old_lines), Passage.of(language, new_lines)
    if whole_lines := _line_change(old, new):
        return whole_lines
    pairs = _aligned(blocks(old.tokens, new.tokens))
    removed = [old.tokens[slice(*each)] for each, _ in pairs]
    added = [new.tokens[slice(*each)] for _, each in pairs]
    if sorted(old.tokens) == sorted(new.tokens):
        return f"reorders {old.quote(pairs[0][0][0], max(pairs[-1][0][1], pairs[0][0][0] + 1))}"
    if removed == [()] and added == [(language.idioms.negation,)]:
        return "negates the condition"
    if len(pairs) == 2 and not any(removed) and added[0][-1] in "([" and added[1][-1] in ")]":
        outside = new.text[slice(*new.reach(*pairs[0][1]))], new.text[slice(*new.reach(*pairs[1][1]))]
        if len("".join(outside)) < LONGEST_QUOTE:
            start, end = pairs[0][0][1], pairs[1][0][0]
            end += nesting(old.tokens[start:end])[1]  # any of several closing brackets may be the new one
            inside = old.quote(start, min(end, len(old.tokens)), LONGEST_QUOTE)
            return f"wraps {inside} in `{'...'.join(outside)}`"
    if len(set(zip(removed, added, strict=True))) == 1:
        return _phrase(old, new, *pairs[0]) + (" throughout" if pairs[1:] else "")
    first, last = pairs[0], pairs[-1]
    return _phrase(old, new, (first[0][0], last[0][1]), (first[1][0], last[1][1]))


def _phrase(old: Passage, new: Passage, removed: Span, added: Span) -> str:
    if removed[0] == removed[1]:
        return f"adds {new.quote(*added)}"
    if added[0] == added[1]:
        return f"removes {old.quote(*removed)}"
    return f"replaces {old.quote(*removed, LONGEST_QUOTE)} with {new.quote(*added, LONGEST_QUOTE)}"


def _line_change(old: Passage, new: Passage) -> str | None:
    """Words for a change that leaves each line's own code as it was."""
    if without_breaks(old.tokens) == without_breaks(new.tokens):
        same_lines = len(old.tokens) == len(new.tokens) and old.tokens != new.tokens
        return "changes only the indentation" if same_lines else "changes only spaces or line ends"
    before, after = ([line[1:] for line in lines_of(each.tokens)] for each in (old, new))
    gone, come = (
        [line for line in before if line not in after],
        [line for line in after if line not in before],
    )
    if gone and come:
        return None
    if come:
        start = sum(len(line) + 1 for line in after[: after.index(come[0])]) + 1
        end = next((at for at in range(start, len(new.tokens)) if is_break(new.tokens[at])), len(new.tokens))
        end -= new.tokens[end - 1] in ("{", ":") and end - 1 > start
        return f"{'adds the guard' if come[0][:1] == ('if',) else 'adds'} {new.quote(start, end)}"
    if len(after) < len(before):
        count = old.text.count(BREAK) - new.text.count(BREAK)
        return "deletes the line" if count == 1 and not after else f"deletes {plural(count, 'line')}"
    return "reorders the lines" if len(after) == len(before) else "repeats a line"


def _aligned(edits: list[TokenEdit]) -> list[tuple[Span, Span]]:
    """Each edit's span among the old tokens and among the new."""
    pairs, shift = [], 0
    for start, end, new in edits:
        pairs.append(((start, end), (start + shift, start + shift + len(new))))
        shift += len(new) - (end - start)
    return pairs
