"""What a window cannot show: the declarations that the bug's lines use, and code that looks like them."""

import textwrap
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from ctxrepair.feedback import shortened
from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.impact.features.text import text_features
from ctxrepair.index.index import Index
from ctxrepair.index.places import Place
from ctxrepair.index.project import Project
from ctxrepair.index.texts import Texts
from ctxrepair.store.arrays import best_first
from ctxrepair.syntax.extract import outline
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import is_word, lex
from ctxrepair.syntax.parse import Parsed

MOST_DECLARATIONS = 8
DECLARATION_LINES = 4  # the header, and all of a getter
MOST_NAMESAKES = 2  # a name with more declarations says too little about which one is meant
MOST_LOOK_ALIKES = 2
LEAST_LIKENESS = 0.15  # the cosine of two methods' runs of tokens
LOOK_ALIKE_REACH = 3  # lines on each side of those most like the bug's


class Snippet(NamedTuple):
    path: str
    line: int
    code: str


class Background(NamedTuple):
    """Each list has its most useful first."""

    declarations: list[Snippet]
    look_alikes: list[Snippet]


def background_of(project: Project, bug: Bug, parsed: Parsed) -> Background:
    language = language_named(bug.language)
    words = dict.fromkeys(filter(is_word, lex(language, bug.text)))
    names = [word for word in words if word not in language.keywords]
    declarations = list(_declared_in_own_method(bug, parsed, names))
    if bug.snapshot is None:
        return Background(declarations, [])

    index = project.index(bug.snapshot, also=[bug.path])
    texts = Texts(bug.snapshot)
    own_method = index.method_at(bug.path, bug.line)
    for place in _declared_elsewhere(index, bug, own_method, names):
        last_line = min(place.end_line, place.line + DECLARATION_LINES - 1)
        declarations.append(_snippet(place.path, texts.lines(place.path) or (), place.line, last_line))
    look_alikes = [] if own_method is None else list(_look_alikes(index, texts, bug, own_method))
    return Background(list(dict.fromkeys(declarations))[:MOST_DECLARATIONS], look_alikes)


def _declared_in_own_method(bug: Bug, parsed: Parsed, names: list[str]) -> Iterator[Snippet]:
    """The method's header, and the lines that bring in the local variables."""
    method = outline(parsed, bug.path).method_at(bug.line)
    if method is None:
        return
    header_end = parsed.code.count(b"\n", 0, method.header_end) + 1
    if header_end < bug.line:
        yield _snippet(bug.path, bug.lines, method.line, header_end)
    for variable in method.variables:
        line = parsed.code.count(b"\n", 0, variable.offset) + 1
        if variable.name in names and header_end < line < bug.line:
            yield _snippet(bug.path, bug.lines, line, line)


def _declared_elsewhere(index: Index, bug: Bug, own_method: int | None, names: list[str]) -> Iterator[Place]:
    """For each name, what the call graph takes it for; else what this file, or else any, declares by it."""
    callees = set() if own_method is None else set(index.callees(own_method).tolist())
    for name in names:
        methods = [method for method in index.named(name) if index.shown[method]]
        called = [index.method(method) for method in methods if method in callees]
        namesakes = [*map(index.method, methods), *map(index.declaration, index.declarations_named(name))]
        in_this_file = [place for place in namesakes if place.path == bug.path]
        if called or in_this_file or len(namesakes) <= MOST_NAMESAKES:
            for place in (called or in_this_file or namesakes)[:MOST_NAMESAKES]:
                if not _holds_bug(place, bug):
                    yield place


def _look_alikes(index: Index, texts: Texts, bug: Bug, own_method: int) -> Iterator[Snippet]:
    """Of the methods that `impact` finds most alike, the part that answers to the bug's lines."""
    likeness = np.where(index.shown, text_features(index, own_method)["phrases"], 0)
    likeness[own_method] = 0
    for method in best_first(likeness, MOST_LOOK_ALIKES).tolist():
        place = index.method(method)
        lines = texts.lines(place.path)
        if lines and likeness[method] >= LEAST_LIKENESS and not _holds_bug(place, bug):
            line = _line_most_like(bug, lines, place)
            first_line = max(line - LOOK_ALIKE_REACH, place.line)
            last_line = min(line + len(bug.text) - 1 + LOOK_ALIKE_REACH, place.end_line)
            yield _snippet(place.path, lines, first_line, last_line)


def _line_most_like(bug: Bug, lines: Lines, place: Place) -> int:
    language = language_named(bug.language)
    buggy = lex(language, bug.text)

    def likeness(line: int) -> float:
        return SequenceMatcher(None, lex(language, lines[line - 1 : line - 1 + len(bug.text)]), buggy).ratio()

    return max(range(place.line, place.end_line + 1), key=likeness)


def _holds_bug(place: Place, bug: Bug) -> bool:
    return place.path == bug.path and place.line <= bug.line <= place.end_line


def _snippet(path: str, lines: Lines, first_line: int, last_line: int) -> Snippet:
    shown = [shortened(line) for line in lines[first_line - 1 : last_line] if line.strip()]
    return Snippet(path, first_line, textwrap.dedent("\n".join(shown)))
