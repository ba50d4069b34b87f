"""Cutting output into sections: one for each failed test, and one for each diagnostic."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from ctxrepair.fix.failures.positions import as_path, is_source_path, position_in


class Topic(Enum):
    UNTITLED = auto()  # what comes before any heading, such as the trace of a crash
    FAILED_TEST = auto()
    STARTED_TEST = auto()  # it counts only if the test is said to have failed
    ERROR = auto()
    WARNING = auto()
    NOISE = auto()


@dataclass
class Section:
    topic: Topic
    test: str = ""
    suite: str = ""  # a class or a module, with or without its package
    path: str = ""  # of the test, as printed
    lines: list[str] = field(default_factory=list)


_DURATION = r"(?: \(?[\d.]+ ?m?s\)?)?"
_FAILED_TEST = (
    r"_{2,} ERROR collecting (?P<path>.+?) _{2,}$",  # pytest
    r"_+ (?:ERROR at \w+ of )?(?:(?P<suite>[\w.]+)\.)?(?P<test>[^\W_]\w*)(?:\[.*\])? _+$",
    r"(?:FAILED|ERROR) (?P<path>.+?\.py)::(?:(?P<suite>\w+)::)*(?P<test>\w+)"
    r"(?:\[.*?\])?(?: - (?P<rest>.*))?$",
    r"(?P<path>\S+\.py)::(?:(?P<suite>\w+)::)*(?P<test>\w+)(?:\[.*\])? FAILED",
    r"(?:FAIL|ERROR): (?P<test>\w+) \((?P<suite>[\w.]+?)(?:\.(?P=test))?\)",  # unittest
    r"(?:\d+\) )?(?P<test>\w+)(?:\[.*\])?\((?P<suite>(?:\w+\.)*[A-Z][\w$]*)\)"  # JUnit 4
    r"(?:$| +Time elapsed.*<<<)",
    r"(?:(?P<suite>[\w.$]+)\.)?(?P<test>\w+)(?:[(\[{].*[)\]}])? +(?:-- )?Time elapsed.*<<<",  # Surefire 3
    r" +(?P<suite>[A-Z][\w$]*)(?:>\w+)?\.(?P<test>\w+):(?P<line>\d{1,9})\S* (?P<rest>.*)",  # and its summary
    r"--- (?P<suite>[\w.$]+)::(?P<test>\w+)",  # Defects4J
    r" +JUnit \w+:(?P<suite>\w+):(?:.*:)?(?P<test>[^(:]+)",  # JUnit's console
    r"(?P<suite>[\w.$]+) > (?:.* > )?(?P<test>[^(\[]+).* FAILED$",  # Gradle
    r" *● (?!Console$)(?:.* \u203a )?(?P<test>.+)",  # Jest
    r" *FAIL +(?:\|?\w+\|? +)?(?P<path>\S+\.\w+) > (?:.* > )?(?P<test>.+)",  # Vitest
    rf" *[✕✖✗\u00d7] (?!\d+ problems?)(?:.* > )?(?P<test>.+?){_DURATION}$",  # Node, and lists
    r" *not ok \d+ (?:- )?(?P<test>.+)",  # TAP
    r" {2,}\d+\) (?P<test>.+?):?$",  # Mocha
    r" *--- FAIL: (?P<test>\w+)",  # Go
    r"---- (?:\w+::)*(?P<test>\w+) stdout ----",  # Cargo
    r"test (?:\w+::)*(?P<test>\w+) (?:- should panic )?\.\.\. FAILED",
    r" *[Ff]ailed (?:(?P<suite>[\w.+]+)\.)?(?P<test>\w+)(?: ?\(.*\))? [\[(][<\d][^\])]*s[\])]$",  # .NET
    r"\[xUnit\.net [\d:.]+\] +(?P<suite>[\w.+]+)\.(?P<test>\w+).* \[FAIL\]",
    r"\[  FAILED  \] (?P<suite>[\w/]+)\.(?P<test>\w+)",  # Google Test
)
_STARTED_TEST = (
    r"=== (?:RUN|CONT|NAME) +(?P<test>\w+)",
    r"\[ RUN      \] (?P<suite>[\w/]+)\.(?P<test>\w+)",
)
# Logs, summaries and the remarks of passing tests name lines too.
_NOISE = (
    r"=+ (?:warnings summary|short test summary info|PASSES|slowest|tests coverage|\d+ \w+.* in [\d.]+s)",
    r"-+ (?:Captured |coverage: )",
    r" *(?:● Console$|console\.\w+$|std(?:out|err) \| |PASS |Test Suites: |Test Files |⎯+\[\d+/\d+\])",
    r" *--- (?:PASS|SKIP): |\[       OK \]|failures:$|Ran \d+ tests? in |Results ?:$|BUILD FAIL",
    r"FAILURE: Build failed|Failed! +- Failed:|Test run finished|# tests \d|\d+ tests? completed",
    r"test at \S+$|✖ failing tests:",
)
_HEADINGS = [
    *((Topic.NOISE, re.compile(pattern)) for pattern in _NOISE),
    *((Topic.FAILED_TEST, re.compile(pattern)) for pattern in _FAILED_TEST),
    *((Topic.STARTED_TEST, re.compile(pattern)) for pattern in _STARTED_TEST),
]

_SEVERITY = re.compile(r"[\s:-]*(?:fatal |runtime )?(error|warning|note|info|[A-Z]{1,4}\d{3,4})\b")
_FRAME_START = re.compile(r"\s*(at |\u276f |#\d|File \")|.*panicked at ")
_ESLINT_ROW = re.compile(r" +(\d{1,9}):(\d+) +(error|warning) +(.*)")
_MOCHA_SUITE = re.compile(r"  \d+\) .*[^:]$")
_ARROW = re.compile(r" *(?:-->|┌─) (.*)")


def split_sections(lines: list[str]) -> list[Section]:
    sections = [Section(Topic.UNTITLED)]
    for line in _joined(lines):
        if started := _heading(line) or _diagnostic(line):
            sections.append(started)
        elif sections[-1].topic in (Topic.ERROR, Topic.WARNING) and _starts_trace(line):
            sections.append(Section(Topic.UNTITLED, lines=[line]))
        elif "failureType: 'subtestsFailed'" in line:  # TAP's entry for a whole suite
            sections[-1].topic = Topic.NOISE
        elif not line.lstrip().startswith("location: '"):  # where TAP says that the test starts
            sections[-1].lines.append(line)
    return sections


def _heading(line: str) -> Section | None:
    for topic, pattern in _HEADINGS:
        if found := pattern.match(line):
            fields = found.groupdict(default="")
            section = Section(topic, fields.get("test", ""), fields.get("suite", ""), fields.get("path", ""))
            section.path = as_path(section.path)
            if fields.get("line"):
                section.lines.append(f"at {section.suite}.java:{fields['line']}")
            if fields.get("rest"):
                section.lines.append(fields["rest"])
            return section
    return None


def _diagnostic(line: str) -> Section | None:
    """A place, and then a severity or, after a column, any complaint."""
    position = position_in(line)
    if position is None or not re.search(r"\w", position.after) or _FRAME_START.match(position.before):
        return None
    severity = _SEVERITY.match(position.after)
    if severity is None and not position.has_column:
        return None
    word = severity[1] if severity else ""
    if word in ("note", "info"):
        return None
    is_warning = word == "warning" or line.startswith(("w: ", "[WARN", "::warning", "Warning: "))
    return Section(Topic.WARNING if is_warning else Topic.ERROR, lines=[line])


def _starts_trace(line: str) -> bool:
    return line.startswith(("Traceback (most", "Exception in thread", "panic: ", "thread '", "Unhandled exc"))


def _joined(lines: list[str]) -> list[str]:
    """Rust, Ruff and ESLint put a complaint and its file on two lines, and Mocha a test and its number."""
    joined: list[str] = []
    file = ""
    for line in lines:
        if is_source_path(line):
            file = line
        if file and (row := _ESLINT_ROW.match(line)):
            joined.append(f"{file}:{row[1]}:{row[2]}: {row[3]}: {row[4]}")
        elif joined and (arrow := _ARROW.match(line)):
            joined[-1] = f"{arrow[1]}: {joined[-1]}"
        elif joined and line.startswith(" " * 7) and _MOCHA_SUITE.match(joined[-1]):
            joined[-1] = f"  1) {line.strip()}"
        else:
            joined.append(line)
    return joined
