"""The input formats of the sequence-to-sequence models, as token ids."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from ctxrepair.fix.members.member import Lines
from ctxrepair.fix.members.t5apr import LANGUAGES as T5APR_LANGUAGES
from ctxrepair.fix.members.windows import Excerpt, trimmed
from ctxrepair.models.local.tokenizer import Tokenizer
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import find_tokens, is_word

BUG_START = "<CHANGES>"
BUG_END = "<CHANGEE>"
SENTINEL = "<extra_id_0>"  # stands for the text that T5 is to fill in
SENTINEL_PREFIX = "<extra_id_"

MOST_HOLES = 12  # each costs as much as a window
PUNCTUATION = set("()[]{},;.:@=")
CLOSING = {"(": ")", "[": "]"}


@dataclass(frozen=True)
class Hole:
    """The part of a buggy line that is kept on either side of what the model writes."""

    left: str
    right: str

    def filled(self, answer: str) -> str:
        # The sentinel swallows the space before it, so the answer may or may not bring it back.
        if self.left[-1:].isspace():
            answer = answer.lstrip()
        return self.left + answer.rstrip() + self.right


WHOLE_LINE = Hole("", "")


def fitted(whole: Excerpt, render: Callable[[Excerpt], list[int]], limit: int) -> list[int] | None:
    """The prompt for as much of the excerpt as the limit allows."""
    kept = trimmed(whole, lambda part: len(render(part)) <= limit)
    if kept is None:
        return None
    return render(kept)


def marked(tokenizer: Tokenizer, part: Excerpt) -> list[int]:
    """The context, with the markers of "Out of Context" on lines of their own around the bug."""
    before = tokenizer.encode("".join(f"{line}\n" for line in part.before))
    after = tokenizer.encode("".join(f"\n{line}" for line in part.after))
    return tokenizer.wrap([*before, *_between_markers(tokenizer, part.buggy), *after])


def marked_answer(tokenizer: Tokenizer, fixed: Lines) -> list[int]:
    return tokenizer.wrap(_between_markers(tokenizer, fixed))


def t5apr(tokenizer: Tokenizer, language: str, part: Excerpt) -> list[int]:
    """`Java BUG : CONTEXT` on one line, where the context holds the bug again."""
    name = T5APR_LANGUAGES[language]
    buggy = " ".join(line.strip() for line in part.buggy)
    context = " ".join(" ".join([*part.before, *part.buggy, *part.after]).split())
    return tokenizer.wrap(tokenizer.encode(f"{name} {buggy} : {context}"))


def infill(tokenizer: Tokenizer, hole: Hole, part: Excerpt) -> list[int]:
    """The context with a sentinel in the hole. As in pre-training, it swallows the white space before it."""
    before = tokenizer.encode("\n".join([*part.before, hole.left]).rstrip())
    after = tokenizer.encode("\n".join([hole.right, *part.after]))
    return tokenizer.wrap([*before, tokenizer.id_of(SENTINEL), *after])


def small_holes(language: Language, line: str) -> list[Hole]:
    """Pre-training's holes are a few tokens long, so a stock model fills these far better than a line."""
    spans = dict.fromkeys(_likely_faults(language, line))
    return [Hole(line[:start], line[end:]) for start, end in spans][:MOST_HOLES]


def _likely_faults(language: Language, line: str) -> Iterator[tuple[int, int]]:
    """Operators and literals, what brackets hold, an assigned or returned value, and then names."""
    tokens = find_tokens(language, line)
    for token in tokens:
        if not is_word(token[0]) and token[0] not in PUNCTUATION:
            yield token.span()

    opened = []
    for token in tokens:
        if token[0] in CLOSING:
            opened.append(token)
        elif opened and token[0] == CLOSING[opened[-1][0]]:
            yield opened.pop().end(), token.start()

    statement_end = len(line.rstrip().removesuffix(";"))
    for token, value in pairwise(tokens):
        if token[0] in ("=", "return") and value.start() < statement_end:
            yield value.start(), statement_end
            break

    for token in reversed(tokens):
        if is_word(token[0]):
            yield token.span()


def _between_markers(tokenizer: Tokenizer, lines: Lines) -> list[int]:
    text = tokenizer.encode("\n" + "".join(f"{line}\n" for line in lines))
    return [tokenizer.id_of(BUG_START), *text, tokenizer.id_of(BUG_END)]
