"""The code in a chat model's reply: its last fenced block or, with none, all of it."""

import re
from typing import NamedTuple

from ctxrepair.models.server import Reply

# Some servers put the opening tag in the prompt, so that only the closing one is in the reply.
_THOUGHT_STARTS = re.compile(r"\s*(<think(ing)?>|\[THINK\])")
_THOUGHT_ENDS = re.compile(r"</think(ing)?>|\[/THINK\]")
_OPENING_FENCE = re.compile(r"(?:^\s*|[:.] *)(`{3,}|~{3,}) *([\w+#-]*)[^`~]*$")
_INLINE_CODE = re.compile(r"(`+)([^`\n]+)\1")


class Code(NamedTuple):
    lines: list[str]  # none for a deletion
    is_whole: bool  # or else more would have followed


class _Block(NamedTuple):
    language: str
    lines: list[str]
    is_closed: bool


def code_in(reply: Reply) -> Code | None:
    """None if the model said nothing, or never got past thinking."""
    answer = _after_thoughts(reply.text.replace("\r\n", "\n"))
    if not answer.strip():
        return None
    block = _last_block(answer.split("\n"))
    if block is None:
        inline = _INLINE_CODE.fullmatch(answer.strip())
        block = _Block("", [inline[2]] if inline else answer.split("\n"), is_closed=False)
    if not block.is_closed and not any(map(str.strip, block.lines)):
        return None
    lines = _new_side(block.lines) if block.language in ("diff", "patch") else block.lines
    if reply.cut_off and not block.is_closed:
        return Code(lines[:-1], is_whole=False)
    return Code(lines, is_whole=True)


def _after_thoughts(text: str) -> str:
    for end in _THOUGHT_ENDS.finditer(text):
        # Elsewhere than at the end of a line, a lone closing tag is more likely part of the code.
        if _THOUGHT_STARTS.match(text) or text[end.end() : end.end() + 1] in ("", "\n"):
            return text[end.end() :]
    return "" if _THOUGHT_STARTS.match(text) else text


def _last_block(lines: list[str]) -> _Block | None:
    """Markdown's rules, but as models bend them: a fence may follow a sentence, or the last line of code."""
    block = None
    fence = ""
    for line in lines:
        if block is None or block.is_closed:
            if opening := _OPENING_FENCE.search(line):
                fence = opening[1]
                block = _Block(opening[2].lower(), [], is_closed=False)
        elif line.rstrip().endswith(fence):
            last_line = line.rstrip().rstrip(fence[0])
            block = _Block(block.language, [*block.lines, last_line], is_closed=True)
        else:
            block.lines.append(line)
    return block


def _new_side(diff: list[str]) -> list[str]:
    kept = [line for line in diff if not line.startswith(("-", "+++ ", "@@", "diff ", "index "))]
    return [line[1:] if line.startswith(("+", " ")) else line for line in kept]
