"""What a chat model is told about a bug.

What all windows share comes first, so that a server with a prompt cache reads it only once.
"""

import re
from collections.abc import Iterable

from ctxrepair.fix.members.chat.background import Background, Snippet
from ctxrepair.fix.members.member import Bug, FailedFix
from ctxrepair.fix.members.windows import Excerpt, trimmed
from ctxrepair.models.server import Messages
from ctxrepair.syntax.languages import language_named

START_MARK = "BUG START"
END_MARK = "BUG END"

CHARACTERS_PER_TOKEN = 3  # the server's tokenizer is not known, and code has short tokens
# Of the limit, the most that each may take. The window has the rest.
DECLARATIONS_SHARE = 0.2
LOOK_ALIKES_SHARE = 0.15
ERROR_SHARE = 0.15

TASK = "You fix bugs. Reply with one code block that holds only the new lines, and no code around them."


def conversation_for(bug: Bug, window: Excerpt, background: Background, input_tokens: int) -> Messages | None:
    """With as much of the window as the limit allows. None if the bug alone is too long."""
    limit = input_tokens * CHARACTERS_PER_TOKEN
    shared = [TASK, *_background(bug, background, limit), *_complaint(bug, int(ERROR_SHARE * limit))]

    def prompt(part: Excerpt) -> str:
        return "\n\n".join([*shared, _marked_code(bug, part), _request(bug)])

    kept = trimmed(window, lambda part: len(prompt(part)) <= limit)
    if kept is None:
        return None
    # One message, as some models' templates refuse a system message. A path may hold any bytes.
    return [{"role": "user", "content": prompt(kept).encode(errors="replace").decode()}]


def _background(bug: Bug, background: Background, limit: int) -> list[str]:
    sections = []
    if declarations := _listed(bug, background.declarations, DECLARATIONS_SHARE * limit):
        sections.append(f"The faulty code uses these declarations:\n{_fenced(bug.language, declarations)}")
    if look_alikes := _listed(bug, background.look_alikes, LOOK_ALIKES_SHARE * limit):
        sections.append(f"Similar code in the project:\n{_fenced(bug.language, look_alikes)}")
    return sections


def _listed(bug: Bug, snippets: list[Snippet], most_characters: float) -> list[str]:
    """Those that fit, each file's under its name."""
    comment = language_named(bug.language).line_comment
    by_path: dict[str, list[Snippet]] = {}
    for snippet in snippets:
        if len(snippet.path) + len(snippet.code) <= most_characters:
            most_characters -= len(snippet.path) + len(snippet.code)
            by_path.setdefault(snippet.path, []).append(snippet)
    lines = []
    for path, in_file in by_path.items():
        lines += [f"{comment} in {path.rpartition('/')[2]}", *(snippet.code for snippet in sorted(in_file))]
    return lines


def _complaint(bug: Bug, most_characters: int) -> list[str]:
    sections = []
    if bug.error.strip():
        sections.append(f"The error:\n{_fenced('text', [_abridged(bug.error, most_characters)])}")
    if bug.hint.strip():
        sections.append(f"A hint from the developer: {_abridged(bug.hint, most_characters)}")
    if bug.failed_fix:
        sections.append(_failed_fix(bug, bug.failed_fix, most_characters))
    return sections


def _failed_fix(bug: Bug, failed: FailedFix, most_characters: int) -> str:
    return (
        f"This fix was tried, and is wrong:\n{_fenced(bug.language, failed.replacement)}\n"
        f"With it, the tests printed:\n{_fenced('text', [_abridged(failed.output, most_characters)])}"
    )


def _marked_code(bug: Bug, part: Excerpt) -> str:
    comment = language_named(bug.language).line_comment
    buggy = () if bug.insert else bug.text
    lines = [*part.before, f"{comment} {START_MARK}", *buggy, f"{comment} {END_MARK}", *part.after]
    return f"From {bug.path}:\n{_fenced(bug.language, lines)}"


def _request(bug: Bug) -> str:
    if bug.insert:
        return f"Code is missing between {START_MARK} and {END_MARK}. Write only the missing lines."
    return (
        f"This code, between {START_MARK} and {END_MARK}, is wrong:\n{_fenced(bug.language, bug.text)}\n"
        "Write only the corrected code that replaces it. It may be several lines."
    )


def _fenced(language: str, lines: Iterable[str]) -> str:
    """The fence is longer than any in the text, so that the text cannot end it."""
    text = "\n".join(lines)
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _abridged(text: str, most_characters: int) -> str:
    """Some tools say what went wrong first, and others last."""
    text = text.strip()
    if len(text) <= most_characters:
        return text
    half = most_characters // 2
    return f"{text[:half]}\n...\n{text[-half:]}"
