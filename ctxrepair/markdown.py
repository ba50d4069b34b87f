"""A user's text in Markdown, where it must stay text."""

import re

from ctxrepair.feedback import printable


def code_span(text: str) -> str:
    """A code span, which nothing in a user's text can end."""
    text = printable(text)
    ticks = more_backticks_than(text, least=1)
    if "`" in text:
        return f"{ticks} {text} {ticks}"
    return f"{ticks}{text}{ticks}"


def prose(sentence: str) -> str:
    """One of our sentences. A word in it that is more than plain prose may be a user's, and is set as code.

    Escapes would not do, as GitHub makes links of addresses, mentions and issue numbers after it reads them.
    """
    words = []
    for word in printable(sentence).split(" "):
        bare = word.rstrip(",;:.")
        if not re.fullmatch(r"\(?([^\W_]+(['-][^\W_]+)*%?)?\)?", bare):
            word = code_span(bare) + word[len(bare) :]
        words.append(word)
    return " ".join(words)


def more_backticks_than(text: str, least: int) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(longest + 1, least)
