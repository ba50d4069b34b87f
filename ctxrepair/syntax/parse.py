"""Syntax trees, within limits that no file can exceed."""

import time
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module

import numpy as np
import tree_sitter

from ctxrepair.syntax.language import Language
from ctxrepair.syntax.source import Unreadable

# Sound code parses at several megabytes a second; only error recovery takes this long.
MAX_PARSE_SECONDS = 5
CHUNK_BYTES = 4096  # the clock is read once a chunk
# A tree takes up to 500 bytes for each bracket, separator and operator; 50,000 lines of code have fewer.
MAX_PUNCTUATION = 400_000
MAX_OPEN_BRACKETS = 5000

_PUNCTUATION = b"()[]{},;.:?+-!~&|<>"
_BRACKET_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")  # +1 and -1
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))


@dataclass(frozen=True)
class Parsed:
    language: Language
    written: bytes  # UTF-8, with LF for CRLF
    code: bytes  # what the tree's offsets refer to: the same, with LF for a lone CR too
    tree: tree_sitter.Tree

    @cached_property
    def line_starts(self) -> list[int]:
        """Only LF starts a line, as in Git."""
        starts: list[int] = (np.flatnonzero(np.frombuffer(self.written, np.uint8) == 10) + 1).tolist()
        return [0, *starts]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)


@cache
def grammar(language: Language) -> tree_sitter.Language:
    module, _, function = language.grammar.partition(".")
    return tree_sitter.Language(getattr(import_module(module), function)())


def parse(language: Language, text: str, like: Parsed | None = None) -> Parsed:
    """Parse a file. `like`, another version of it, saves time and does not change the result."""
    written = text.replace("\r\n", "\n").encode(errors="replace")
    code = written.replace(b"\r", b"\n")
    _refuse_if_too_dense(code)
    if like and like.language is language and not like.tree.root_node.has_error:
        if like.written == written:
            return like
        tree = _parse_in_time(language, code, _edited_tree(like, code))
        if not tree.root_node.has_error:  # recovery from an error depends on the old tree
            return Parsed(language, written, code, tree)
    return Parsed(language, written, code, _parse_in_time(language, code))


def common_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """How many bytes two texts share at the start, and then at the end."""
    size = min(len(old), len(new))
    first, second = np.frombuffer(old, np.uint8), np.frombuffer(new, np.uint8)
    prefix = int(np.append(first[:size] != second[:size], True).argmax())
    rest = size - prefix
    suffix = int(np.append((first[len(old) - rest :] != second[len(new) - rest :])[::-1], True).argmax())
    return prefix, suffix


def _refuse_if_too_dense(code: bytes) -> None:
    if len(code) > MAX_PUNCTUATION and len(code) - len(code.translate(None, _PUNCTUATION)) > MAX_PUNCTUATION:
        raise Unreadable(f"has over {MAX_PUNCTUATION:,} punctuation marks")
    steps = np.frombuffer(code.translate(_BRACKET_STEPS, _NOT_BRACKETS), np.int8)
    if len(steps) > MAX_OPEN_BRACKETS and np.cumsum(steps).max() > MAX_OPEN_BRACKETS:
        raise Unreadable(f"nests more than {MAX_OPEN_BRACKETS:,} brackets")


def _parse_in_time(language: Language, code: bytes, *old_tree: tree_sitter.Tree) -> tree_sitter.Tree:
    parser: Callable[..., tree_sitter.Tree] = tree_sitter.Parser(grammar(language)).parse
    if len(code) <= CHUNK_BYTES:
        return parser(code, *old_tree)
    deadline = time.process_time() + MAX_PARSE_SECONDS
    late = False

    def read(offset: int, _: object) -> bytes:
        nonlocal late
        late = late or time.process_time() > deadline
        return b"" if late else code[offset : offset + CHUNK_BYTES]

    tree = parser(read, *old_tree)
    if late:
        raise Unreadable(f"takes over {MAX_PARSE_SECONDS} seconds to parse")
    # Given the bytes, the parser reuses the whole tree, and its nodes then slice their text directly.
    return parser(code, tree)


def _edited_tree(old: Parsed, code: bytes) -> tree_sitter.Tree:
    def point(text: bytes, offset: int) -> tuple[int, int]:
        return text.count(b"\n", 0, offset), offset - text.rfind(b"\n", 0, offset) - 1

    prefix, suffix = common_ends(old.code, code)
    old_end, new_end = len(old.code) - suffix, len(code) - suffix
    tree = old.tree.copy()
    tree.edit(prefix, old_end, new_end, point(code, prefix), point(old.code, old_end), point(code, new_end))
    return tree
