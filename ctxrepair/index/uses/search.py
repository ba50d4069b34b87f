"""Every place that refers to some methods and declarations."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ctxrepair.index.graph import find_overrides
from ctxrepair.index.index import Index
from ctxrepair.index.keys import name_key
from ctxrepair.index.mentions import Mentions, read_mentions
from ctxrepair.index.places import Place
from ctxrepair.index.project import Project
from ctxrepair.index.targets import Targets
from ctxrepair.index.uses.probe import Meaning, Probe, Thing, things_at
from ctxrepair.index.uses.reference import Reference, Trait
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.languages.javascript_modules import DEFAULT
from ctxrepair.syntax.occurrences import Role

MOST_RENAMES = 3  # re-exports in a row that each give the target another name


class Use(NamedTuple):
    target: Place
    place: Place  # the method, declaration or line that holds it
    line: int  # of the name
    statement: tuple[int, int]  # its first and last line
    certain: bool  # else only the name matches, or the call may be of another overload or override
    imports: bool = False
    overrides: bool = False


class Uses(NamedTuple):
    uses: list[Use]  # by path and line
    searched: Index  # of the files that were read, with no graph


def find_uses(project: Project, targets: Targets, only_indexed: bool = False) -> Uses:
    """In tests too, unless `only_indexed`, but not in what `ctx.exclude` leaves out."""
    things = [Thing(True, number) for number in targets.methods]
    things += [Thing(False, number) for number in targets.declarations]
    search = _Search(project, targets.index, things, only_indexed)
    for _ in range(MOST_RENAMES):
        uses = search.run()
        if not search.learn_aliases():
            break
    return Uses(
        sorted(set(uses), key=lambda use: (use.place.path, use.line, not use.certain)), search.probe.index
    )


def files_naming(
    project: Project, snapshot: Snapshot, mentions: Mentions, name: str, family: str
) -> list[str]:
    """The source files that could refer to something of that name in a family of languages."""
    paths = []
    for path in mentions.files_with(name):
        language = language_in(snapshot, path)
        if language and language.family == family and project.role(snapshot, path) != "excluded":
            paths.append(path)
    return paths


def heirs_of(index: Index, scope: int) -> set[str]:
    """The names of the classes below one."""
    names = index.scopes.name[index.graph.subclass[index.graph.superclass == scope]]
    numbers = np.flatnonzero(np.isin(index.declarations.name, names)).tolist()
    return {index.declaration_label(number).name for number in numbers}


class _Search:
    probe: Probe

    def __init__(self, project: Project, index: Index, things: list[Thing], only_indexed: bool) -> None:
        self._only_indexed = only_indexed
        self._project = project
        self._index = index
        self._mentions = read_mentions(project, index.snapshot)
        self._places = [thing.place(index) for thing in things]
        self._sought: dict[str, set[str]] = {place.path: {place.name} for place in self._places}
        self._aliases: dict[str, Place] = {}
        for thing, place in zip(things, self._places, strict=True):
            self._seek(place.name, place)
            if thing.is_method and index.methods.constructor[thing.number]:
                self._seek_constructions(thing.number, place)
            if _may_be_default_export(index, place):
                self._seek_default_imports(place)

    def _seek(self, name: str, target: Place, beside: tuple[str, ...] = ()) -> None:
        language = language_in(self._index.snapshot, target.path)
        assert language
        for path in files_naming(self._project, self._index.snapshot, self._mentions, name, language.family):
            if path in self._index.file_numbers or not self._only_indexed:
                self._sought.setdefault(path, set()).update((name, *beside))

    def _seek_constructions(self, constructor: int, target: Place) -> None:
        """A constructor is called by the name of its class, of an heir, or as `super`."""
        class_name = self._index.label(constructor).scope.rpartition(".")[2]
        for name in {class_name, *heirs_of(self._index, self._index.scope[constructor])}:
            self._seek(name, target, beside=("super", "base", "this", target.name))

    def _seek_default_imports(self, target: Place) -> None:
        """Under any name, so only the module's name is sure to be there."""
        *_, folder, file = f"/{target.path}".split("/")
        stem = file.partition(".")[0]
        self._seek(folder if stem == "index" else stem, target, beside=(DEFAULT,))

    def learn_aliases(self) -> bool:
        """Whether the last run found new names to look for."""
        sought_before = sum(map(len, self._sought.values()))
        for alias, target in self._aliases.items():
            if alias != DEFAULT:
                self._seek(alias, target)
        return sum(map(len, self._sought.values())) > sought_before

    def run(self) -> list[Use]:
        self.probe = Probe(self._project, self._index.snapshot, self._index, self._sought)
        index = self.probe.index
        targets = {thing: place for place in self._places for thing in things_at(index, place)}
        override, overridden = find_overrides(index, self.probe.lookups.ancestry)
        bases: dict[Thing, Place] = {}  # a call of one of these may reach a target
        uses = []
        for thing, target in targets.items():
            for base in overridden[override == thing.number].tolist() if thing.is_method else ():
                bases[Thing(True, base)] = target
            for heir in override[overridden == thing.number].tolist() if thing.is_method else ():
                place = index.method(heir)
                uses.append(
                    Use(target, place, place.line, (place.line, place.end_line), True, overrides=True)
                )

        answers = zip(self.probe.references, self.probe.meanings(), self.probe.called_methods(), strict=True)
        for reference, meanings, methods in answers:
            meant = _nearest(index, reference, meanings, methods)
            is_linked = bool(meanings) and not meanings[0].guessed
            for target, certain in self._targets_of(reference, meant, is_linked, targets, bases):
                if certain and reference.alias not in ("", reference.name):
                    self._aliases[reference.alias] = target
                place = index.place_at(reference.path, reference.line)
                is_import = reference.role == Role.IMPORT
                uses.append(Use(target, place, reference.line, reference.statement, certain, is_import))
        return uses

    def _targets_of(
        self,
        reference: Reference,
        meant: list[Meaning],
        is_linked: bool,
        targets: dict[Thing, Place],
        bases: dict[Thing, Place],
    ) -> Iterator[tuple[Place, bool]]:
        hits = [meaning for meaning in meant if meaning.thing in targets]
        if hits:
            # A tie among overloads is no doubt when all of them are targets.
            is_harmless_tie = len(hits) == len(meant) > 1 and is_linked
            yield targets[hits[0].thing], is_harmless_tie or not hits[0].guessed
        elif meant:
            yield from ((bases[meaning.thing], False) for meaning in meant[:1] if meaning.thing in bases)
        else:
            namesakes = [thing for thing, place in targets.items() if place.name == reference.name]
            if namesakes and _may_mean(self.probe.index, reference, namesakes[0]):
                yield targets[namesakes[0]], False


def _may_be_default_export(index: Index, place: Place) -> bool:
    language = language_in(index.snapshot, place.path)
    assert language
    defaults = index.forwards.from_name[index.forwards.name == name_key(language, DEFAULT)]
    return place.name == DEFAULT or name_key(language, place.name) in defaults


def _nearest(
    index: Index, reference: Reference, meanings: list[Meaning], methods: list[Meaning]
) -> list[Meaning]:
    """A call means a method if it can, and anything else means a declaration if one is as near."""
    if Trait.CALL in reference.traits and methods:
        return methods
    defined = [meaning for meaning in meanings if not meaning.thing.is_prototype(index)] or meanings
    nearest = [meaning for meaning in defined if meaning.cost == defined[0].cost]
    declarations = [meaning for meaning in nearest if not meaning.thing.is_method]
    return declarations if declarations and Trait.PROTOTYPE not in reference.traits else nearest


def _may_mean(index: Index, reference: Reference, thing: Thing) -> bool:
    """For a name that leads nowhere: whether nothing rules out that it is this one."""
    if reference.role in (Role.BINDING, Role.IMPORT) or Trait.CONSTRUCTS in reference.traits:
        return False
    if thing.is_method and index.methods.constructor[thing.number]:
        return False
    language = language_in(index.snapshot, reference.path)
    assert language
    scope = index.scope[thing.number] if thing.is_method else index.declaration_scope[thing.number]
    is_member = bool(index.scopes.is_class[scope])
    match reference.role:
        case Role.TEXT:
            return Trait.MACRO_BODY in reference.traits
        case Role.MEMBER:
            return Trait.TYPED_RECEIVER not in reference.traits
        case Role.KEY:
            return is_member and not thing.is_method and Trait.TYPED_RECEIVER not in reference.traits
        case _:
            return (language.implicit_self or not is_member) and Trait.IMPORTED not in reference.traits
