"""A few words on what a replacement changes, and where in its lines."""

from typing import NamedTuple

from ctxrepair.feedback import plural
from ctxrepair.fix.members.member import Lines
from ctxrepair.fix.patch import Patch
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, Tokens, is_break, nesting, token_spans, without_breaks
from ctxrepair.syntax.sequences import differences, lines_of

LONGEST_QUOTE = 22  # characters; two of them and a label fit 80 columns


class Span(NamedTuple):
    """Of tokens or of characters, without the one at `end`."""

    start: int
    end: int

    @property
    def is_empty(self) -> bool:
        return self.start == self.end


class SpanPair(NamedTuple):
    """One place at which two passages differ, in tokens."""

    removed: Span
    added: Span


class Passage(NamedTuple):
    """Lines, each behind an LF, and their tokens."""

    text: str
    spans: list[tuple[int, int]]  # the characters of each token
    tokens: Tokens

    @classmethod
    def of(cls, language: Language, lines: Lines) -> "Passage":
        text = "".join(BREAK + line for line in lines)
        spans = token_spans(language, text)
        return cls(text, spans, tuple(text[start:end] for start, end in spans))

    def tokens_in(self, span: Span) -> Tokens:
        return self.tokens[span.start : span.end]

    def characters_of(self, span: Span) -> Span:
        if span.start >= span.end:
            return Span(0, 0)
        start, _ = self.spans[span.start]
        _, end = self.spans[span.end - 1]
        return Span(start, end)

    def text_of(self, span: Span) -> str:
        start, end = self.characters_of(span)
        return self.text[start:end]

    def quote(self, span: Span, longest: int = 2 * LONGEST_QUOTE) -> str:
        text = " ".join(self.text_of(span).split()).strip(", ") or ","
        if len(text) > longest:
            text = text[: longest - len("...")] + "..."
        return f"`{text}`"


def changed_spans(old: Passage, new: Passage) -> tuple[list[Span], list[Span]]:
    """The characters that go from the old text, and those that come into the new."""
    changes = _changes(old, new)
    removed = [old.characters_of(change.removed) for change in changes]
    added = [new.characters_of(change.added) for change in changes]
    return removed, added


def describe_patch(patch: Patch) -> str:
    parts = []
    if patch.replacement != patch.old or not patch.further:
        parts.append(describe(patch.file.language, patch.old, patch.replacement))
    if repeats := sum(edit.line <= edit.end_line for edit in patch.further):
        parts[0] += f", here and on {plural(repeats, 'more line')}"
    if patch.imported:
        parts.append("imports " + ", ".join(f"`{name}`" for name in patch.imported))
    return ", and ".join(parts)


def describe(language: Language, old_lines: Lines, new_lines: Lines) -> str:
    old = Passage.of(language, old_lines)
    new = Passage.of(language, new_lines)
    return _layout_change(old, new) or _line_change(old, new) or _token_change(language, old, new)


def _layout_change(old: Passage, new: Passage) -> str | None:
    if without_breaks(old.tokens) != without_breaks(new.tokens):
        return None
    if len(old.tokens) == len(new.tokens) and old.tokens != new.tokens:
        return "changes only the indentation"
    return "changes only spaces or line ends"


def _line_change(old: Passage, new: Passage) -> str | None:
    """Words for a change that leaves each line's own code as it was."""
    before = _code_of_lines(old)
    after = _code_of_lines(new)
    added = [line for line in after if line not in before]
    if added and any(line not in after for line in before):
        return None
    if added:
        number = after.index(added[0])
        breaks = number + 1
        start = sum(map(len, after[:number])) + breaks
        quote = new.quote(_rest_of_line(new.tokens, start))
        if added[0][:1] == ("if",):
            return f"adds the guard {quote}{_way_out(added)}"
        return f"adds {quote}"
    if len(after) > len(before):
        return "repeats a line"
    if len(after) == len(before):
        return "reorders the lines"
    deleted = old.text.count(BREAK) - new.text.count(BREAK)
    if deleted == 1 and not after:
        return "deletes the line"
    return f"deletes {plural(deleted, 'line')}"


def _way_out(guard: list[Tokens]) -> str:
    """Guards with one condition differ only in how they leave."""
    if len(guard) < 2 or guard[1][:1] not in (("return",), ("continue",), ("break",)):
        return ""
    statement = "".join(guard[1][1:]).removesuffix(";")
    if guard[1][0] != "return":
        return f" to {guard[1][0]}"
    if not statement or len(statement) > LONGEST_QUOTE // 2:
        return " to return"
    return f" to return `{statement}`"


def _code_of_lines(passage: Passage) -> list[Tokens]:
    """The tokens of each line, without the break that starts it."""
    return [line[1:] for line in lines_of(passage.tokens)]


def _rest_of_line(tokens: Tokens, start: int) -> Span:
    """Without a last token that only opens a block."""
    end = start
    while end < len(tokens) and not is_break(tokens[end]):
        end += 1
    if end - start > 1 and tokens[end - 1] in ("{", ":"):
        end -= 1
    return Span(start, end)


def _token_change(language: Language, old: Passage, new: Passage) -> str:
    changes = _changes(old, new)
    first, last = changes[0], changes[-1]
    if sorted(old.tokens) == sorted(new.tokens):
        moved = Span(first.removed.start, max(last.removed.end, first.removed.start + 1))
        return f"reorders {old.quote(moved)}"
    if len(changes) == 1:
        return _purpose(language, old, new, first) or _replacement(old, new, first)
    if len(changes) == 2 and (wrapping := _wrapping(old, new, first, last)):
        return wrapping
    distinct = {(old.tokens_in(change.removed), new.tokens_in(change.added)) for change in changes}
    if len(distinct) == 1:
        return f"{_replacement(old, new, first)} throughout"
    all_removed = Span(first.removed.start, last.removed.end)
    all_added = Span(first.added.start, last.added.end)
    return _replacement(old, new, SpanPair(all_removed, all_added))


def _purpose(language: Language, old: Passage, new: Passage, change: SpanPair) -> str | None:
    """Words for the changes whose tokens say little by themselves."""
    removed, added = old.tokens_in(change.removed), new.tokens_in(change.added)
    start, end = change.added
    if added[:1] == ("?.",) and removed in ((), (".",)):
        return f"allows for a null before {new.quote(Span(start, end + 1))}"
    if removed:
        return None
    if added == (language.idioms.negation,):
        return "negates the condition"
    if added == ("await",):
        return "awaits the result"
    if added == ("(", ")"):
        return f"calls {new.quote(Span(start - 1, start))}"
    if added[0] == "??":
        return f"falls back on {new.quote(Span(start + 1, end))}"
    if added[-1] == language.idioms.conjunction:
        return f"first checks {new.quote(Span(start, end - 1))}"
    return None


def _wrapping(old: Passage, new: Passage, opening: SpanPair, closing: SpanPair) -> str | None:
    """Words for two changes that put brackets, or a call, around old code."""
    if not (opening.removed.is_empty and closing.removed.is_empty):
        return None
    if new.tokens_in(opening.added)[-1] not in "([" or new.tokens_in(closing.added)[-1] not in ")]":
        return None
    left = new.text_of(opening.added)
    right = new.text_of(closing.added)
    if len(left + right) >= LONGEST_QUOTE:
        return None
    inside = Span(opening.removed.end, closing.removed.start)
    # Any of several closing brackets may have been taken for the new one.
    _, left_open = nesting(old.tokens_in(inside))
    inside = Span(inside.start, min(inside.end + left_open, len(old.tokens)))
    return f"wraps {old.quote(inside, LONGEST_QUOTE)} in `{left}...{right}`"


def _replacement(old: Passage, new: Passage, change: SpanPair) -> str:
    if change.removed.is_empty:
        return f"adds {new.quote(change.added)}"
    if change.added.is_empty:
        return f"removes {old.quote(change.removed)}"
    return (
        f"replaces {old.quote(change.removed, LONGEST_QUOTE)} with {new.quote(change.added, LONGEST_QUOTE)}"
    )


def _changes(old: Passage, new: Passage) -> list[SpanPair]:
    changes = []
    shift = 0  # how far the changes so far have moved the tokens after them
    for start, end, added in differences(old.tokens, new.tokens):
        changes.append(SpanPair(Span(start, end), Span(start + shift, start + shift + len(added))))
        shift += len(added) - (end - start)
    return changes
