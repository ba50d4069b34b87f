"""The code of a test that failed, in parts that bear more or less on the failure."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ctxrepair.fix.failures.failure import Frame
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.nodes import ancestors, statement_around
from ctxrepair.syntax.outline import Outline
from ctxrepair.syntax.parse import parse
from ctxrepair.syntax.words import words

LINES_OF_A_SCRIPT = 20  # that stand for the test, above a failing line that is in no function
LONGEST_STATEMENT = 12  # lines
HELPER_DEPTH = 2

_NAME = re.compile(r"[^\W\d][\w$]*")
_ASSIGNED = re.compile(r"([\w$]+)(?:, *([\w$]+))?(?: *: *[\w.<>\[\]]+)? *:?=(?![=>])")
_TEST_CALL = re.compile(rb"(it|test|specify|QUnit\.test|Deno\.test)\b")
_SET_UP = re.compile(r"(?i)set_?up|before|^init")
_COMMENT = ("//", "#", "*", "/*")


class TestFile:
    __test__ = False  # or pytest would collect it

    def __init__(self, path: str, language: Language, lines: tuple[str, ...]) -> None:
        self.path = path
        self.language = language
        self.lines = lines
        self.outline: Outline = definitions(parse(language, "\n".join(lines)))

    def names_at(self, line: int) -> list[str]:
        text = self.lines[line - 1]
        return [] if text.lstrip().startswith(_COMMENT) else _NAME.findall(text)

    @cached_property
    def name_counts(self) -> Counter[str]:
        return Counter(_NAME.findall("\n".join(self.lines)))

    @cached_property
    def word_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for name, count in self.name_counts.items():
            for word in words(name):
                counts[word] += count
        return counts

    def statement_at(self, line: int) -> range:
        """Its lines. Of a loop or a condition, only the one given."""
        parsed = self.outline.parsed
        node = parsed.tree.root_node.named_descendant_for_byte_range(*[self._offset_of(line)] * 2)
        start, end = statement_around(node) if node else (0, 0)
        first, last = parsed.line_at(start), parsed.line_at(max(end - 1, start))
        if first <= line <= last < first + LONGEST_STATEMENT:
            return range(first, last + 1)
        return range(line, line + 1)

    def function_at(self, line: int) -> range:
        """The lines of the test or the helper that holds a line. JavaScript's tests are callbacks."""
        parsed = self.outline.parsed
        node = parsed.tree.root_node.named_descendant_for_byte_range(*[self._offset_of(line)] * 2)
        for outer in ancestors(node) if node else ():
            is_call = outer.type == "call_expression" and parsed.language.family == "ecmascript"
            if is_call and _TEST_CALL.match(parsed.code, outer.start_byte):
                return range(parsed.line_at(outer.start_byte), parsed.line_at(outer.end_byte - 1) + 1)
        for method in self.outline.methods:  # the outermost comes first
            if method.line <= line <= method.end_line:
                return range(method.line, method.end_line + 1)
        return range(max(line - LINES_OF_A_SCRIPT, 1), line + 1)

    def helper_lines(self, lines: set[int]) -> set[int]:
        """Of the file's functions and fields that these lines name, and of those that set tests up."""
        found: set[int] = set()
        for _ in range(HELPER_DEPTH):
            names = {name for line in lines | found for name in self.names_at(line)}
            for method in self.outline.methods:
                is_named = method.name in names and not method.name.lower().startswith("test")
                if is_named or _SET_UP.search(method.name):
                    found.update(range(method.line, method.end_line + 1))
            for declared in self.outline.declarations:
                if declared.name in names and declared.end_line - declared.line < LONGEST_STATEMENT:
                    found.update(range(declared.line, declared.end_line + 1))
        return found - lines

    def _offset_of(self, line: int) -> int:
        text = self.lines[line - 1]
        return int(self.outline.parsed.line_starts[line - 1]) + len(text) - len(text.lstrip())


@dataclass(frozen=True)
class FailingTest:
    """Each part is a set of lines, in the test's file or in those of the helpers in its trace."""

    file: TestFile
    place: Frame  # where it failed, or else where it starts
    failing: set[Frame]  # the statements that were running
    feeding: set[Frame]  # those, and the earlier ones that handle the same variables
    body: set[Frame]  # all of the test up to there
    later: set[Frame]  # what it would have done next
    helpers: set[Frame]

    @property
    def parts(self) -> dict[str, set[Frame]]:
        return {name: part for name, part in vars(self).items() if isinstance(part, set)}


def failing_test(frames: list[Frame], has_line: bool, files: dict[str, TestFile]) -> FailingTest:
    """`frames` are those in test code, innermost first. Without `has_line`, the last is the test's start."""
    failing, feeding, body, later, helpers = (set[Frame]() for _ in range(5))
    for frame in frames:
        file = files[frame.path]
        function = file.function_at(frame.line)
        statement = file.statement_at(frame.line)
        if frame == frames[-1] and not has_line:
            statement = range(function.stop, function.stop)
            feeding |= _frames(file, set(function))
        ran = set(range(function.start, min(statement.stop, function.stop))) | set(statement)
        failing |= _frames(file, set(statement))
        feeding |= _frames(file, _lines_feeding(file, function, statement))
        body |= _frames(file, ran)
        later |= _frames(file, set(function) - ran)
        helpers |= _frames(file, file.helper_lines(ran) - set(function))
    return FailingTest(files[frames[-1].path], frames[-1], failing, feeding, body, later, helpers)


def _lines_feeding(file: TestFile, function: range, statement: range) -> set[int]:
    """A backward slice, by the names of variables alone."""
    before = range(function.start, statement.start)
    variables = {name for line in before for pair in _ASSIGNED.findall(file.lines[line - 1]) for name in pair}
    lines = set(statement)
    wanted = variables.intersection(name for line in lines for name in file.names_at(line))
    for line in reversed(before):
        names = file.names_at(line)
        is_other_check = bool(names) and names[0].lower().startswith(("assert", "expect"))
        if not wanted.isdisjoint(names) and not is_other_check:
            lines.add(line)
            wanted |= variables.intersection(names)
    return lines


def _frames(file: TestFile, lines: set[int]) -> set[Frame]:
    return {Frame(file.path, line) for line in lines if line <= len(file.lines)}
