"""From a tool's output to its failures."""

from functools import cached_property

from ctxrepair.fix.failures.cleaning import plain_lines
from ctxrepair.fix.failures.definitions import files_of_suite, find_definition, suite_name
from ctxrepair.fix.failures.failure import Failure, Frame
from ctxrepair.fix.failures.paths import PathFinder
from ctxrepair.fix.failures.sections import Section, Topic, split_sections
from ctxrepair.fix.failures.traces import message_of_diagnostic, message_of_trace, positions_in
from ctxrepair.index.project import Project
from ctxrepair.index.texts import Texts
from ctxrepair.syntax.languages import language_in

MOST_FAILURES = 10  # the later ones seldom add a clue
MOST_SECTIONS = 200  # that are read in search of those


def read_failures(output: str, project: Project, texts: Texts) -> list[Failure]:
    """Those that name a line or a test of the texts' snapshot, in the order of the output."""
    reader = _Reader(project, texts)
    for sections in _by_gravity(split_sections(plain_lines(output))):
        failures: dict[object, Failure] = {}  # builds repeat their errors in a summary
        for section in sections[:MOST_SECTIONS]:
            failure = reader.read(section)
            if failure.frames or failure.definition:
                failures.setdefault((failure.frames, failure.definition), failure)
        if failures:
            return list(failures.values())[:MOST_FAILURES]
    return []


def first_message(output: str) -> str:
    """What went wrong, for output that may name no place at all."""
    for sections in _by_gravity(split_sections(plain_lines(output))):
        for section in sections[:MOST_SECTIONS]:
            if message := _message_of(section):
                return message
    return ""


def _by_gravity(sections: list[Section]) -> list[list[Section]]:
    """A failed test hides the warnings of its build, and what was logged before it."""

    def about(topic: Topic) -> list[Section]:
        return [section for section in sections if section.topic is topic]

    tests = _one_for_each_test(sections)
    with_traces = [section for section in tests if positions_in(section.lines)]
    if with_traces:
        traced = {section.test for section in with_traces}
        others = [section for section in tests if section.test not in traced and section.suite]
        return [with_traces + others, about(Topic.ERROR), about(Topic.UNTITLED), about(Topic.WARNING)]
    return [about(Topic.ERROR), about(Topic.UNTITLED), tests, about(Topic.WARNING)]


def _one_for_each_test(sections: list[Section]) -> list[Section]:
    """Runners speak of a test when it starts, when it fails and in their summary."""
    failed = {section.test for section in sections if section.topic is Topic.FAILED_TEST}
    kept: list[Section] = []
    last_of: dict[str, Section] = {}
    for section in sections:
        if section.topic not in (Topic.FAILED_TEST, Topic.STARTED_TEST) or section.test not in failed:
            continue
        earlier = last_of.get(section.test)
        if earlier is None or _are_namesakes(earlier, section):
            kept.append(section)
            last_of[section.test] = section
            continue
        earlier.path, earlier.suite = earlier.path or section.path, earlier.suite or section.suite
        if earlier.topic is Topic.STARTED_TEST:
            earlier.lines += section.lines
        elif not positions_in(earlier.lines) and (positions_in(section.lines) or not earlier.lines):
            earlier.lines = section.lines
    return kept


def _are_namesakes(first: Section, second: Section) -> bool:
    """Two tests of one name."""
    return bool(first.suite and second.suite) and suite_name(first) != suite_name(second)


def _message_of(section: Section) -> str:
    if section.topic in (Topic.ERROR, Topic.WARNING):
        return message_of_diagnostic(section.lines)
    return message_of_trace(section.lines)


class _Reader:
    def __init__(self, project: Project, texts: Texts) -> None:
        self._project = project
        self._texts = texts
        folder = project.repo.relative_path(".").strip(".")
        self._finder = PathFinder(texts.snapshot.blobs, texts.text, folder)

    def read(self, section: Section) -> Failure:
        if section.topic in (Topic.ERROR, Topic.WARNING):
            return Failure(_message_of(section), self._frames(section.lines[:1], ()), is_diagnostic=True)
        frames = self._frames(section.lines, (section.test,))
        definition = None
        if section.test and not any(self._is_test_file(frame.path) for frame in frames):
            files = files_of_suite(section, self._finder) or [frame.path for frame in frames]
            definition = find_definition(section, files, self._finder)
            if definition is None and not frames:
                definition = find_definition(section, self._test_files, self._finder)
            if definition in frames:
                definition = None
        return Failure(_message_of(section), frames, section.test, suite_name(section), definition)

    def _frames(self, lines: list[str], clues: tuple[str, ...]) -> tuple[Frame, ...]:
        frames = []
        for position in dict.fromkeys(positions_in(lines)):
            if path := self._finder.find(position, clues):
                frames.append(Frame(path, position.line))
        return tuple(dict.fromkeys(frames))

    def _is_test_file(self, path: str) -> bool:
        return self._project.role(self._texts.snapshot, path) == "tests"

    @cached_property
    def _test_files(self) -> list[str]:
        """Rust's tests stand in any file."""
        snapshot = self._texts.snapshot
        sources = [path for path in snapshot.blobs if language_in(snapshot, path)]
        files = [path for path in sources if self._is_test_file(path) or path.endswith(".rs")]
        self._texts.prepare(files)
        return files
