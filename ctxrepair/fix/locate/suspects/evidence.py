"""All that is known about some failures, in terms of the index's methods."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ctxrepair.fix.failures.failure import Failure, Frame
from ctxrepair.fix.locate.suspects.calls import calls_on
from ctxrepair.fix.locate.suspects.failing_test import FailingTest, TestFile, failing_test
from ctxrepair.fix.locate.suspects.recent import RecentChanges
from ctxrepair.impact.lists.cases import start_of_inline_tests
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.index.texts import Texts
from ctxrepair.store.arrays import among, hashed
from ctxrepair.syntax.embedded import code_lines
from ctxrepair.syntax.languages import language_in
from ctxrepair.text import Unreadable

MOST_TEST_FRAMES = 5  # of one failure
MESSAGE_LINES = 3  # the first ones say what is wrong

_TEST_AFFIX = re.compile(
    r"^(test_?|Test)|([._-]?(tests?|spec)|(Unit|Integration)?(Tests?|TestCase|Spec|IT))$"
)
_NO_FAULT = re.compile(r"(import|from|using|use|package|class|public class)\b|//|/?\*|#(?!define)|\"\"\"")
_THROWS = re.compile(r"\b(throw|raise|panic|assert\w*)\b")


class Step(NamedTuple):
    """A frame in a method of the product."""

    method: int
    frame: Frame
    throws: bool  # on purpose, so the fault tends to be in what led there


class Case(NamedTuple):
    """One failure."""

    failure: Failure
    steps: list[Step]  # innermost first
    test: FailingTest | None


class Evidence:
    def __init__(
        self, project: Project, index: Index, texts: Texts, failures: Sequence[Failure], hint: str = ""
    ) -> None:
        self.index = index
        self.texts = texts
        self.hint = hint
        self._project = project
        self.test_files: dict[str, TestFile] = {}
        self.cases = [Case(failure, self._steps(failure), self._test(failure)) for failure in failures]
        self.tests = [case.test for case in self.cases if case.test]
        lines = [line for test in self.tests for part in test.parts.values() for line in part]
        self.calls = calls_on(lines, self.test_files, project, index)
        self.recent = RecentChanges(project, texts)

    def is_production(self, frame: Frame) -> bool:
        method = self.index.method_at(*frame)
        is_hidden = method is not None and not self.index.shown[method]
        return is_production(self._project, self.texts, frame) and not is_hidden

    def is_code(self, frame: Frame) -> bool:
        """By a glance at a line that is in no method: one that gives a value, and no import or comment."""
        text = self.text_at(frame).strip()
        return bool(re.search(r"\w", text)) and not _NO_FAULT.match(text)

    def text_at(self, frame: Frame) -> str:
        return "".join((self.texts.lines(frame.path) or ())[frame.line - 1 : frame.line])

    def names_on(self, lines: Iterable[Frame]) -> list[str]:
        """Of test code."""
        return [name for path, line in sorted(lines) for name in self.test_files[path].names_at(line)]

    def methods_named(self, names: Iterable[str]) -> np.ndarray:
        """For each method, whether it has one of the names."""
        return among(self.index.methods.name, _hashes(names))

    def classes_named(self, names: Iterable[str]) -> np.ndarray:
        """For each method, whether its class or its file has one of the names."""
        index, wanted = self.index, _hashes(names)
        in_class = among(index.scopes.name, wanted)[index.scope]
        return np.asarray(in_class | among(self._stem_hashes, wanted)[index.file])

    def inherited_by(self, methods: np.ndarray) -> np.ndarray:
        """For each method, whether it is in a superclass of the classes of some, which are marked."""
        index = self.index
        bases = index.graph.superclass[among(index.graph.subclass, np.unique(index.scope[methods]))]
        return among(index.scope, bases)

    @cached_property
    def subjects(self) -> list[str]:
        """What the tests' files and classes are named after: `Cart` for `CartTest` and `test_cart.py`."""
        names = [case.failure.suite for case in self.cases] + [stem_of(test.file.path) for test in self.tests]
        subjects = [_TEST_AFFIX.sub("", name) for name in names]
        return [subject for subject in dict.fromkeys(subjects) if subject]

    @cached_property
    def test_names(self) -> list[str]:
        """Where the output gives none, those of the functions that failed."""
        names = []
        for case in self.cases:
            if case.failure.test:
                names.append(case.failure.test)
            elif case.test:
                path, line = case.test.place.path, case.test.file.function_at(case.test.place.line).start
                method = case.test.file.outline.method_at(line)
                names.append(method.name if method else self.text_at(Frame(path, line)))
        return [_TEST_AFFIX.sub("", name) for name in names]

    @cached_property
    def message(self) -> str:
        starts = [line for case in self.cases for line in case.failure.message.split("\n")[:MESSAGE_LINES]]
        return "\n".join(dict.fromkeys(starts))

    @cached_property
    def _stem_hashes(self) -> np.ndarray:
        return np.array([hashed(stem_of(entry.path)) for entry in self.index.entries], np.uint32)

    def _steps(self, failure: Failure) -> list[Step]:
        steps = []
        for frame in failure.frames:
            method = self.index.method_at(*frame)
            if method is not None and self.index.shown[method]:
                steps.append(Step(method, frame, bool(_THROWS.search(self.text_at(frame)))))
        return steps

    def _test(self, failure: Failure) -> FailingTest | None:
        frames = [frame for frame in failure.frames if self._is_readable_test(frame)]
        # A runner or a base class may stand around the test, and adds nothing.
        own = [number for number, frame in enumerate(frames) if self._is_in_test_named(frame, failure.test)]
        frames = frames[: own[0] + 1 if own else None][-MOST_TEST_FRAMES:]
        if not own and failure.definition and self._is_readable_test(failure.definition):
            return failing_test([*frames, failure.definition], False, self.test_files)
        return failing_test(frames, True, self.test_files) if frames else None

    def _is_in_test_named(self, frame: Frame, name: str) -> bool:
        file = self.test_files[frame.path]
        start = file.function_at(frame.line).start
        method = file.outline.method_at(start)
        return bool(name) and (method.name.strip("`") == name if method else name in file.lines[start - 1])

    def _is_readable_test(self, frame: Frame) -> bool:
        language = language_in(self.index.snapshot, frame.path)
        lines = self.texts.lines(frame.path) or ()
        if language is None or not 1 <= frame.line <= len(lines) or self.is_production(frame):
            return False
        if self._project.role(self.index.snapshot, frame.path) not in (None, "tests"):
            return False
        if frame.path not in self.test_files:
            with suppress(Unreadable):
                self.test_files[frame.path] = TestFile(frame.path, *code_lines(language, lines))
        return frame.path in self.test_files


def is_production(project: Project, texts: Texts, frame: Frame) -> bool:
    """And a line that the file has, since the output may be of another version."""
    if not project.shows_in(texts.snapshot, frame.path):
        return False
    return 1 <= frame.line <= start_of_inline_tests(frame.path, texts.lines(frame.path) or ())


def stem_of(path: str) -> str:
    """A file that stands for its folder goes by that."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    return folders[-1] if folders and stem in ("__init__", "index", "mod") else stem


def _hashes(names: Iterable[str]) -> np.ndarray:
    return np.array([hashed(name) for name in set(names)], np.uint32)
