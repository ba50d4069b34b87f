"""The production methods that lines of tests call. The index holds no tests, so they are probed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ctxrepair.fix.failures.failure import Frame
from ctxrepair.fix.locate.suspects.failing_test import TestFile
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.index.uses.probe import Probe


class Call(NamedTuple):
    name: str
    methods: tuple[int, ...]  # that it may mean


def calls_on(
    lines: Iterable[Frame], files: dict[str, TestFile], project: Project, index: Index
) -> dict[Frame, list[Call]]:
    sought: dict[str, set[str]] = defaultdict(set)
    for path, line in lines:
        sought[path].update(files[path].names_at(line))
    if not sought:
        return {}
    probe = Probe(project, index.snapshot, index, sought)
    calls: dict[Frame, list[Call]] = defaultdict(list)
    for reference, meanings in zip(probe.references, probe.called_methods(), strict=True):
        methods: list[int] = []
        for meaning in meanings:
            path = probe.index.path_of(meaning.thing.number)
            place_in_file = meaning.thing.number - probe.index.methods_in(path).start
            methods += index.methods_in(path)[place_in_file : place_in_file + 1]
        if methods:
            calls[Frame(reference.path, reference.line)].append(Call(reference.name, tuple(methods)))
    return dict(calls)
