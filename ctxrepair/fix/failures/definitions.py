"""Finding a test of which the output gives only the name."""

import re

from ctxrepair.fix.failures.failure import Frame
from ctxrepair.fix.failures.paths import PathFinder
from ctxrepair.fix.failures.sections import Section
from ctxrepair.syntax.languages import EXTENSIONS

_NAMED_AFTER_SUITE = [EXTENSIONS[language][0] for language in ("java", "kotlin", "csharp", "python")]


def files_of_suite(section: Section, finder: PathFinder) -> list[str]:
    """Those that the heading names, by a path, a class or a module."""
    if section.path:
        return finder.files_at_end_of(section.path)
    parts = re.split(r"[$+]", section.suite)[0].split(".")  # without nested classes
    for end in (len(parts), len(parts) - 1):  # a Python class is in a module of another name
        for extension in _NAMED_AFTER_SUITE:
            if files := finder.files_at_end_of(f"{'/'.join(parts[:end])}.{extension}"):
                return files
    return finder.files_at_end_of(f"{parts[-1]}.cs")  # whose folders need not follow its namespaces


def find_definition(section: Section, files: list[str], finder: PathFinder) -> Frame | None:
    """The line that starts the section's test, in the first of the files that has one."""
    name = re.escape(section.test)
    pattern = re.compile(
        rf"\b(?:def|fn|fun|func(?: \(.*\))?|void|Task) `?{name}`? ?[(<]"
        rf"""|\b(?:it|test|specify)[\w.]*\(\s*["'`]{name}["'`]|TEST\w*\(\w+, {name}\)"""
    )
    for path in files:
        text = finder.text_of(path)
        # Several classes of a file may have a test of this name.
        own_class = re.search(rf"\bclass {re.escape(suite_name(section))}\b", text) if section.suite else None
        if found := pattern.search(text, own_class.start() if own_class else 0) or pattern.search(text):
            return Frame(path, text.count("\n", 0, found.start()) + 1)
    return None


def suite_name(section: Section) -> str:
    return re.split(r"[.$+]", section.suite)[-1]
