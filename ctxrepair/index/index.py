"""A snapshot's methods, numbered in the order of their paths and lines."""

import re
from functools import cached_property

import numpy as np

from ctxrepair.index.bags import BITS, Bag
from ctxrepair.index.places import Place
from ctxrepair.index.schema import Label, Tables
from ctxrepair.index.tables import Entry, entries_of
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays, group_agrees, hashed, owners_of, starts_of
from ctxrepair.syntax.language import dotted

VERSION = 2  # of the derived columns


def _describe(entry: Entry, label: Label, line: int, end_line: int, clashes: bool) -> Place:
    """`clashes` says that another file has a method of the same full name."""
    owner = dotted(entry.module, label.scope)
    member = label.name + label.signature
    if clashes or not re.fullmatch(r"[\w$][\w$. -]*", owner):
        symbol = f"{entry.path}#{dotted(label.scope, member)}"
    else:
        symbol = f"{owner}{label.separator}{member}"
    nearest_owner = label.scope or re.split(r"[./]", entry.module)[-1]
    short = f"{nearest_owner}{label.separator}{member}".lstrip(".")
    return Place(symbol, label.name, entry.path, line, end_line, short)


def derive(arrays: Arrays) -> Arrays:
    """The columns that depend on all files together."""
    from ctxrepair.index.graph import link  # a warm query links nothing

    derived = link(Tables(arrays))
    for bag in BITS:
        derived[f"norm.{bag}"] = Bag(bag, arrays).compute_norms()
    return derived


class Index(Tables):
    def __init__(self, snapshot: Snapshot, key: str, arrays: Arrays) -> None:
        super().__init__(arrays)
        self.snapshot = snapshot
        self.key = key  # names its content
        self.bags = {bag: Bag(bag, arrays) for bag in BITS}
        self.entries: list[Entry] = entries_of(arrays)
        self.file_starts = starts_of(self.files.method_count)
        self.file = owners_of(self.files.method_count)  # of each method
        self.shown = np.ones(len(self), bool)  # whether a method may be a result

    def __len__(self) -> int:
        return len(self.file)

    @cached_property
    def scope(self) -> np.ndarray:
        """Of each method: its class, or its module."""
        return self.project_wide(self.methods.scope, self.methods, self.scopes)

    @cached_property
    def file_numbers(self) -> dict[str, int]:
        return {entry.path: number for number, entry in enumerate(self.entries)}

    def path_of(self, method: int) -> str:
        return self.entries[int(self.file[method])].path

    def methods_in(self, path: str) -> range:
        number = self.file_numbers.get(path)
        return range(0) if number is None else range(*self.file_starts[number : number + 2])

    def method_at(self, path: str, line: int) -> int | None:
        """The innermost one."""
        span = self.methods_in(path)
        rows = slice(span.start, span.stop)
        first, last = self.methods.line[rows], self.methods.end_line[rows]
        around = np.flatnonzero((first <= line) & (line <= last))
        return span[around[-1]] if len(around) else None

    def named(self, name: str) -> list[int]:
        found: list[int] = np.flatnonzero(self.methods.name == hashed(name)).tolist()
        return [method for method in found if self.label(method).name == name]

    def label(self, method: int) -> Label:
        text = self.labels.byte[self._label_starts[method] : self._label_starts[method + 1]]
        return Label(*text.tobytes().decode().split("\0"))

    def method(self, method: int) -> Place:
        entry = self.entries[self.file[method]]
        line, end_line = int(self.methods.line[method]), int(self.methods.end_line[method])
        return _describe(entry, self.label(method), line, end_line, self._clashes[method])

    def callers(self, method: int) -> np.ndarray:
        return np.asarray(self.graph.caller[self.graph.callee == method])

    def callees(self, method: int) -> np.ndarray:
        return np.asarray(self.graph.callee[self.graph.caller == method])

    def call_links(self) -> tuple[np.ndarray, np.ndarray]:
        """The starts and the ends of links: one along every call, and one back."""
        caller, callee = self.graph.caller, self.graph.callee
        return np.concatenate([caller, callee]), np.concatenate([callee, caller])

    def call_line(self, caller: int, callee: int) -> int | None:
        first, last = np.searchsorted(self.graph.caller, np.array([caller, caller + 1], np.int32))
        lines = self.graph.line[first:last][self.graph.callee[first:last] == callee]
        return int(lines[0]) if len(lines) else None

    def overrides(self, method: int) -> np.ndarray:
        """The methods that override this one."""
        return np.asarray(self.graph.override[self.graph.overridden == method])

    def overridden(self, method: int) -> np.ndarray:
        """The methods that this one overrides."""
        return np.asarray(self.graph.overridden[self.graph.override == method])

    @cached_property
    def _label_starts(self) -> np.ndarray:
        return starts_of(self.methods.label)

    @cached_property
    def _clashes(self) -> np.ndarray:
        """For each method, whether another file has one with the same symbol."""
        order = np.argsort(self.methods.symbol)
        clashes = np.zeros(len(self), bool)
        clashes[order] = ~group_agrees(self.methods.symbol[order], self.file[order])
        return clashes
