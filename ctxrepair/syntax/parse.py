"""Syntax trees, within limits that no file can exceed."""

import time
from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from weakref import WeakValueDictionary

import numpy as np
import tree_sitter

from ctxrepair import interrupts
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.embedded import code_in
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.limits import check_density, check_time, out_of_time, time_limit

CHUNK_BYTES = 1024  # the clock is read once a chunk
LONGEST_UNWATCHED = 8192  # bytes of a section of C, whose grammar never takes long over so few
LARGEST_REUSED = 300_000  # nodes, which tell memory better than bytes do: comments take none
LARGEST_KEPT = 750_000  # bytes of code; a larger tree is dropped as soon as it has served
MOST_KEPT = 4  # files that nothing holds any more, since a server is soon asked about them again


@dataclass(eq=False)
class Parsed:
    language: Language
    written: bytes  # UTF-8, with LF for CRLF
    code: bytes  # what the tree's offsets refer to: the same, with LF for a lone CR too, and the ending
    _tree: tree_sitter.Tree | None = None
    _like: "Parsed | None" = None  # a version to build the tree on
    # What `recovery.readable` found, once it has been asked.
    unread: list[tuple[int, int]] | None = None
    mended: "Parsed | None" = None

    @property
    def tree(self) -> tree_sitter.Tree:
        return self._tree or self.build_tree()

    @time_limit()
    def build_tree(self) -> tree_sitter.Tree:
        like, self._like = self._like, None
        tree = None
        if like and like.language is self.language and not like.tree.root_node.has_error:
            tree = _parse_in_time(self.language, self.code, _edited_tree(like, self.code))
        if not tree or tree.root_node.has_error:  # recovery from an error depends on the old tree
            tree = _parse_in_time(self.language, self.code)
        self._tree = tree
        return tree

    def release_large_tree(self) -> None:
        """A tree takes many times the memory of its text. It is parsed again if it is wanted again."""
        if len(self.code) > LARGEST_KEPT:
            self._tree = self._like = self.unread = self.mended = None

    @cached_property
    def line_starts(self) -> list[int]:
        """Only LF starts a line, as in Git."""
        starts: list[int] = (np.flatnonzero(np.frombuffer(self.written, np.uint8) == 10) + 1).tolist()
        return [0, *starts]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)


# The check reads each changed file for several purposes, and all of them share one tree.
_in_use: WeakValueDictionary[tuple[Language, bytes], Parsed] = WeakValueDictionary()
_kept: deque[Parsed] = deque(maxlen=MOST_KEPT)


@cache
def grammar(language: Language) -> tree_sitter.Language:
    module, _, function = language.grammar.partition(".")
    return tree_sitter.Language(getattr(import_module(module), function)())


def parse(language: Language, text: str, like: Parsed | None = None) -> Parsed:
    """Parse a file's code. `like`, another version of it, saves time and does not change the result."""
    language, text = code_in(language, text)
    written = text.replace("\r\n", "\n").encode(errors="replace")
    parsed = _in_use.get((language, written))
    if not parsed:
        code = written.replace(b"\r", b"\n") + language.ending
        check_density(code)
        parsed = Parsed(language, written, code, _like=like)
        if not language.simplify:  # outlines are then read from other code, and this tree is seldom wanted
            parsed.build_tree()
        elif like:
            like._like = None  # or else each version would keep all the earlier ones alive
        _in_use[language, written] = parsed
    if len(written) <= LARGEST_KEPT and parsed not in _kept:
        _kept.append(parsed)
    return parsed


def parse_fragment(language: Language, code: bytes) -> Parsed:
    """For code that was made from a parsed file, such as a piece to try alone. It is not kept."""
    check_time()
    return Parsed(language, code, code + language.ending, _parse_in_time(language, code + language.ending))


def parse_span(language: Language, code: bytearray, start: int, end: int) -> tree_sitter.Tree:
    """Some whole lines alone. Nodes have their offsets in all the code, and read their text from it."""
    check_time()
    lines = tree_sitter.Range((0, 0), (code.count(b"\n", start, end) + 1, 0), start, end)
    return _parse_in_time(language, code, within=lines)


def _parse_in_time(
    language: Language,
    code: bytes | bytearray,
    *old_tree: tree_sitter.Tree,
    within: tree_sitter.Range | None = None,
) -> tree_sitter.Tree:
    ranges = [within] if within else None
    parser: Callable[..., tree_sitter.Tree] = tree_sitter.Parser(
        grammar(language), included_ranges=ranges
    ).parse
    if len(code) <= CHUNK_BYTES or (within and within.end_byte - within.start_byte <= LONGEST_UNWATCHED):
        return parser(code, *old_tree)

    text, cut = code, False

    def should_stop(*_: object) -> bool:
        return bool(signals) or out_of_time()

    def read(offset: int, _: object) -> bytes:
        nonlocal text, cut
        if not cut and should_stop():  # the parser does not ask while it scans one token
            text, cut = code[:offset] + language.ending, True
        return bytes(text[offset : offset + CHUNK_BYTES])

    started = time.thread_time()
    # tree-sitter cannot take an exception from a callback. It raises ValueError when told to stop.
    with interrupts.postponed() as signals, suppress(ValueError):
        tree = parser(read, *old_tree, progress_callback=should_stop)
    check_time()
    if signals:  # and the caller's handler let the program go on
        return _parse_in_time(language, code, *old_tree, within=within)
    # Nodes slice their text directly only if the parser was given the bytes, and then nothing can stop it.
    # It reuses much of a sound tree, but two trees of a large file would not fit the limit on memory.
    reusable = [tree] if tree.root_node.descendant_count <= LARGEST_REUSED else old_tree
    check_time(needed=time.thread_time() - started)
    del tree
    return parser(code, *reusable)


def _edited_tree(old: Parsed, code: bytes) -> tree_sitter.Tree:
    def point(text: bytes, offset: int) -> tuple[int, int]:
        return text.count(b"\n", 0, offset), offset - text.rfind(b"\n", 0, offset) - 1

    prefix, suffix = common_ends(old.code, code)
    old_end, new_end = len(old.code) - suffix, len(code) - suffix
    tree = old.tree.copy()
    tree.edit(prefix, old_end, new_end, point(code, prefix), point(old.code, old_end), point(code, new_end))
    return tree
