"""Syntax trees, within limits that no file can exceed."""

import time
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module

import numpy as np
import tree_sitter

from ctxrepair import interrupts
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.embedded import code_in
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.limits import check_density, check_time, out_of_time, time_limit

CHUNK_BYTES = 1024  # the clock is read once a chunk
LARGEST_REUSED = 300_000  # nodes, which tell memory better than bytes do: comments take none
# The hook reads each changed file for several purposes, so the last trees are kept: some 20 MB of them.
MOST_KEPT_FILES = 16
MOST_KEPT_NODES = 200_000


@dataclass(eq=False)
class Parsed:
    language: Language
    written: bytes  # UTF-8, with LF for CRLF
    code: bytes  # what the tree's offsets refer to: the same, with LF for a lone CR too, and the ending
    _tree: tree_sitter.Tree | None

    @property
    def tree(self) -> tree_sitter.Tree:
        if self._tree is None:
            self._tree = tree_sitter.Parser(grammar(self.language)).parse(self.code)
        return self._tree

    def release_tree(self) -> None:
        """A tree takes many times the memory of its text. It is parsed again if it is wanted again."""
        self._tree = None

    @cached_property
    def node_count(self) -> int:
        return self.tree.root_node.descendant_count

    @cached_property
    def line_starts(self) -> list[int]:
        """Only LF starts a line, as in Git."""
        starts: list[int] = (np.flatnonzero(np.frombuffer(self.written, np.uint8) == 10) + 1).tolist()
        return [0, *starts]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)


_kept: dict[tuple[Language, bytes], Parsed] = {}


@cache
def grammar(language: Language) -> tree_sitter.Language:
    module, _, function = language.grammar.partition(".")
    return tree_sitter.Language(getattr(import_module(module), function)())


@time_limit()
def parse(language: Language, text: str, like: Parsed | None = None) -> Parsed:
    """Parse a file's code. `like`, another version of it, saves time and does not change the result."""
    language, text = code_in(language, text)
    written = text.replace("\r\n", "\n").encode(errors="replace")
    if parsed := _kept.get((language, written)):
        return parsed
    parsed = _parse_anew(language, written, like)
    _keep(parsed)
    return parsed


def parse_fragment(language: Language, code: bytes) -> Parsed:
    """For one of many trials with pieces of a file that has been parsed. It is not kept."""
    check_time()
    return Parsed(language, code, code + language.ending, _parse_in_time(language, code + language.ending))


def _keep(parsed: Parsed) -> None:
    """The oldest make room."""
    _kept[parsed.language, parsed.written] = parsed
    nodes = 0
    for age, (key, kept) in enumerate(reversed(list(_kept.items()))):
        nodes += kept.node_count
        if age >= MOST_KEPT_FILES or nodes > MOST_KEPT_NODES:
            _kept.pop(key, None)


def _parse_anew(language: Language, written: bytes, like: Parsed | None) -> Parsed:
    code = written.replace(b"\r", b"\n") + language.ending
    check_density(code)
    if like and like.language is language and not like.tree.root_node.has_error:
        if like.written == written:
            return like
        tree = _parse_in_time(language, code, _edited_tree(like, code))
        if not tree.root_node.has_error:  # recovery from an error depends on the old tree
            return Parsed(language, written, code, tree)
    return Parsed(language, written, code, _parse_in_time(language, code))


def _parse_in_time(language: Language, code: bytes, *old_tree: tree_sitter.Tree) -> tree_sitter.Tree:
    parser: Callable[..., tree_sitter.Tree] = tree_sitter.Parser(grammar(language)).parse
    if len(code) <= CHUNK_BYTES:
        return parser(code, *old_tree)

    text, cut = code, False

    def should_stop(*_: object) -> bool:
        return bool(signals) or out_of_time()

    def read(offset: int, _: object) -> bytes:
        nonlocal text, cut
        if not cut and should_stop():  # the parser does not ask while it scans one token
            text, cut = code[:offset] + language.ending, True
        return text[offset : offset + CHUNK_BYTES]

    started = time.thread_time()
    # tree-sitter cannot take an exception from a callback. It raises ValueError when told to stop.
    with interrupts.postponed() as signals, suppress(ValueError):
        tree = parser(read, *old_tree, progress_callback=should_stop)
    check_time()
    if signals:  # and the caller's handler let the program go on
        return _parse_in_time(language, code, *old_tree)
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
