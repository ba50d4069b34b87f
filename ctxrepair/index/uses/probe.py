"""The references to some names in some files, linked to what they may mean."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ctxrepair.batches import batches
from ctxrepair.feedback import progress
from ctxrepair.index import tables
from ctxrepair.index.columns import file_columns, structure_columns
from ctxrepair.index.graph import resolve_calls
from ctxrepair.index.index import Index
from ctxrepair.index.lookups import Aliases, Lookups, Matches, Offers, ValueTypes
from ctxrepair.index.places import Place
from ctxrepair.index.project import Project
from ctxrepair.index.receivers import Receivers
from ctxrepair.index.references import reference_columns
from ctxrepair.index.uses.reader import ReferenceReader
from ctxrepair.index.uses.reference import Reference
from ctxrepair.index.value_types import resolve_values
from ctxrepair.index.values import Values
from ctxrepair.parallel import map_in_processes
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays
from ctxrepair.syntax.extract import outline_file
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.limits import time_limit
from ctxrepair.syntax.outline import DeclarationKind
from ctxrepair.text import Unreadable

FILES_PER_JOB = 12

_Job = tuple[Snapshot, dict[str, tables.Source], dict[str, set[str]]]
_Probed = dict[str, tuple[Arrays, list[Reference]]]


class Thing(NamedTuple):
    """A method or a declaration, by its number in an index."""

    is_method: bool
    number: int

    @classmethod
    def at_row(cls, index: Index, row: int) -> "Thing":
        """Of `offers_of_things`."""
        return cls(True, row) if row < len(index) else cls(False, row - len(index))

    def place(self, index: Index) -> Place:
        return index.method(self.number) if self.is_method else index.declaration(self.number)

    def is_prototype(self, index: Index) -> bool:
        return not self.is_method and index.declarations.kind[self.number] == DeclarationKind.PROTOTYPE


class Meaning(NamedTuple):
    thing: Thing
    cost: int  # the lowest hides the others
    guessed: bool


def things_at(index: Index, place: Place) -> list[Thing]:
    """Those that a place stands for. Their numbers differ from one index to another."""
    things = [Thing(True, number) for number in index.named(place.name)]
    things += [Thing(False, number) for number in index.declarations_named(place.name)]
    found = []
    for thing in things:
        other = thing.place(index)
        if (other.path, other.line, other.kind, other.short) == (
            place.path,
            place.line,
            place.kind,
            place.short,
        ):
            found.append(thing)
    return found


def offers_of_things(index: Index, aliases: Aliases) -> Offers:
    """Its rows are the methods, and then the declarations."""
    scopes = np.append(index.scope, index.declaration_scope)
    return aliases.offers(scopes, np.append(index.methods.lookup, index.declarations.lookup))


def unlinked_index(project: Project, snapshot: Snapshot, earlier: Index, also: Collection[str]) -> Index:
    """The files of an earlier index and some more, as they are in a snapshot. It has no graph."""
    return Probe(project, snapshot, earlier, dict.fromkeys(also, ())).index


class Probe:
    """`sought` gives the names to look for in each file. The other files are those of an earlier index."""

    def __init__(
        self, project: Project, snapshot: Snapshot, earlier: Index, sought: Mapping[str, Collection[str]]
    ) -> None:
        paths = sorted(snapshot.blobs.keys() & {*earlier.file_numbers, *sought})
        sources = tables.sources_of(snapshot, paths)
        probed = _probe_files(snapshot, sources, sought)
        rows = {path: file_rows for path, (file_rows, _) in probed.items()}
        arrays = tables.assemble(snapshot, sources, project.cache, earlier.arrays, rows)
        self.index = Index(snapshot, "", arrays)

        self.references: list[Reference] = []
        for entry in self.index.entries:
            if entry.path in probed:
                self.references += probed[entry.path][1]
        _keep_calls_of(self.index, np.array([entry.path in probed for entry in self.index.entries], bool))

    @cached_property
    def lookups(self) -> Lookups:
        return Lookups(self.index)

    @cached_property
    def _types(self) -> ValueTypes:
        return resolve_values(self.index, self.lookups)

    def meanings(self, world: Index | None = None) -> list[list[Meaning]]:
        """For each reference, all that goes by its name where it looks, the nearest first.

        With `world`, the things are those of another index, as if the references stood in its files.
        """
        aliases = self.lookups.aliases if world is None else Aliases(world)
        world = self.index if world is None else world
        offers = offers_of_things(world, aliases)
        calls = self.index.calls
        receivers = self.index.project_wide(calls.receiver, calls, self.index.values)
        return self._by_reference(
            self.lookups.find_in_receivers(receivers, calls.name, offers, self._types), world
        )

    def looks_into(self, scopes: list[int]) -> list[bool]:
        """For each reference, whether its name is surely looked up in one of some classes."""
        calls, aliases = self.index.calls, self.lookups.aliases
        receivers = self.index.project_wide(calls.receiver, calls, self.index.values)
        reference, tried = self.lookups.choices(self._types.value[receivers])
        is_there = np.isin(tried.key, aliases.key[np.isin(aliases.scope, scopes)]) & ~tried.guessed
        looks = np.bincount(reference[is_there], minlength=len(receivers)) > 0
        return list(looks & ~self._types.guessed[receivers])

    def called_methods(self) -> list[list[Meaning]]:
        """For each reference, the methods that the graph would link it to, with overloads told apart."""
        return self._by_reference(resolve_calls(self.index, self.lookups, self._types), self.index)

    def _by_reference(self, matches: Matches, world: Index) -> list[list[Meaning]]:
        meanings: list[list[Meaning]] = [[] for _ in self.references]
        matches = matches.rows(np.argsort(matches.cost, kind="stable"))
        for question, row, cost, guessed in zip(*(column.tolist() for column in matches), strict=True):
            meanings[question].append(Meaning(Thing.at_row(world, row), cost, guessed))
        return meanings


def _keep_calls_of(index: Index, kept_files: np.ndarray) -> None:
    """The call table of a probed file holds its references, and nothing asks about the other files' calls."""
    for table in ("call", "argument"):
        counts = index.arrays[f"file.{table}"]
        kept_rows = np.repeat(kept_files, counts)
        for column in [name for name in index.arrays if name.startswith(f"{table}.")]:
            index.arrays[column] = index.arrays[column][kept_rows]
        index.arrays[f"file.{table}"] = counts * kept_files


def _probe_files(
    snapshot: Snapshot, sources: dict[str, tables.Source], sought: Mapping[str, Collection[str]]
) -> _Probed:
    jobs: list[_Job] = []
    for batch in batches([path for path in sources if sought.get(path)], FILES_PER_JOB):
        names = {path: set(sought[path]) for path in batch}
        jobs.append((snapshot.only(batch), {path: sources[path] for path in batch}, names))
    probed: _Probed = {}
    for part in progress(map_in_processes(_probe_batch, jobs), "Finding uses", len(jobs)):
        probed |= part
    return probed


def _probe_batch(job: _Job) -> _Probed:
    snapshot, sources, sought = job
    probed: _Probed = {}
    for path, content in snapshot.read_many(sources).items():
        language = language_in(snapshot, path)
        assert language
        entry, placement = sources[path]
        try:
            if content is None:
                raise Unreadable("cannot be read")
            with time_limit():
                values = Values(Receivers(outline_file(language, path, content), path, placement))
                found = ReferenceReader(values, sought[path]).read()
                columns = reference_columns(values, [question for _, question in found])
                rows = structure_columns(values.receivers, entry, columns, with_words=False)
            probed[path] = rows, [reference for reference, _ in found]
        except Unreadable as error:
            problem = entry._replace(problem=str(error)) if content else entry
            probed[path] = file_columns(language, problem, placement, b"" if content else None), []
    return probed
