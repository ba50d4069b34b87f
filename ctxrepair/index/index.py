"""A snapshot's methods and declarations, each numbered in the order of their paths and lines."""

import re
from dataclasses import replace
from functools import cached_property

import numpy as np

from ctxrepair.index.bags import BITS, Bag
from ctxrepair.index.places import Place, PlaceKind, lines_of
from ctxrepair.index.schema import Entry, Label, LabelTable, Tables
from ctxrepair.index.tables import entries_of
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays, group_agrees, hashed, owners_of, starts_of
from ctxrepair.syntax.language import dotted
from ctxrepair.syntax.outline import DeclarationKind

VERSION = 3  # of the derived columns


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
        return _innermost(self.methods_in(path), self.methods.line, self.methods.end_line, line)

    def named(self, name: str) -> list[int]:
        found: list[int] = np.flatnonzero(self.methods.name == hashed(name)).tolist()
        return [method for method in found if self.label(method).name == name]

    def label(self, method: int) -> Label:
        return _read_label(self.labels, self._label_starts, method)

    def method(self, method: int) -> Place:
        entry = self.entries[self.file[method]]
        line, end_line = int(self.methods.line[method]), int(self.methods.end_line[method])
        return _describe(entry, self.label(method), line, end_line, self._clashes[method])

    @cached_property
    def scope_file(self) -> np.ndarray:
        return owners_of(self.files.scope_count)

    @cached_property
    def declaration_file(self) -> np.ndarray:
        return owners_of(self.files.declaration_count)

    @cached_property
    def declaration_scope(self) -> np.ndarray:
        """Of each declaration: the class or module around it, numbered as in `scope`."""
        return self.project_wide(self.declarations.scope, self.declarations, self.scopes)

    def declarations_in(self, path: str) -> range:
        number = self.file_numbers.get(path)
        return range(0) if number is None else range(*self._declaration_starts[number : number + 2])

    def declaration_at(self, path: str, line: int) -> int | None:
        """The innermost one. A class is around all of its methods."""
        return _innermost(
            self.declarations_in(path), self.declarations.line, self.declarations.end_line, line
        )

    def declarations_named(self, name: str) -> list[int]:
        found: list[int] = np.flatnonzero(self.declarations.name == hashed(name)).tolist()
        return [number for number in found if self.declaration_label(number).name == name]

    def declaration_label(self, number: int) -> Label:
        return _read_label(self.declaration_labels, self._declaration_label_starts, number)

    def declaration(self, number: int) -> Place:
        table, file = self.declarations, self.declaration_file[number]
        namesakes = table.symbol == table.symbol[number]
        clashes = bool((self.declaration_file[namesakes] != file).any())
        line, end_line = int(table.line[number]), int(table.end_line[number])
        place = _describe(self.entries[file], self.declaration_label(number), line, end_line, clashes)
        return replace(place, kind=PlaceKind.DECLARATION)

    def place_at(self, path: str, line: int) -> Place:
        """The method or the field that holds a line, or the type that starts there, or else the line."""
        if (method := self.method_at(path, line)) is not None:
            return self.method(method)
        if (number := self.declaration_at(path, line)) is not None:
            is_type = self.declarations.kind[number] == DeclarationKind.TYPE
            if not is_type or self.declarations.line[number] == line:
                return self.declaration(number)
        return lines_of(path, line, line)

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
    def _declaration_starts(self) -> np.ndarray:
        return starts_of(self.files.declaration_count)

    @cached_property
    def _declaration_label_starts(self) -> np.ndarray:
        return starts_of(self.declarations.label)

    @cached_property
    def _clashes(self) -> np.ndarray:
        """For each method, whether another file has one with the same symbol."""
        order = np.argsort(self.methods.symbol)
        clashes = np.zeros(len(self), bool)
        clashes[order] = ~group_agrees(self.methods.symbol[order], self.file[order])
        return clashes


def _read_label(table: LabelTable, starts: np.ndarray, number: int) -> Label:
    text = table.byte[starts[number] : starts[number + 1]]
    return Label(*text.tobytes().decode(errors="surrogateescape").split("\0"))


def _innermost(rows: range, first_lines: np.ndarray, last_lines: np.ndarray, line: int) -> int | None:
    first, last = first_lines[rows.start : rows.stop], last_lines[rows.start : rows.stop]
    around = np.flatnonzero((first <= line) & (line <= last))
    return rows[around[-1]] if len(around) else None
