"""What the project shows of a name that a file leaves unbound: where it is defined, and who else uses it."""

import posixpath
import re
from functools import cached_property

from ctxrepair.check.breakages.includes import Headers
from ctxrepair.check.breakages.stakes import definitions_by_name
from ctxrepair.check.breakages.unbound_names import binds, is_compiled_alone
from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.reading.lines import is_conditional
from ctxrepair.index.index import Index
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.places import Place
from ctxrepair.index.uses.search import files_naming
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.parse import Parsed

MOST_WITNESSES = 6  # other files that are read to see how the project gets at a name


class ProjectName:
    def __init__(self, change: Change, file: ChangedOutlines, word: str) -> None:
        self.change = change
        self.file = file
        self.word = word
        self.family = file.new.parsed.language.family

    @cached_property
    def is_new(self) -> bool:
        """Whether the change itself defines it."""
        keys = {self.word, f"{self.word}()"}
        for file in self.change.outlines:
            if keys & (definitions_by_name(file.new).keys() - definitions_by_name(file.old).keys()):
                return True
        return False

    @cached_property
    def index(self) -> Index:
        return self.change.new_index if self.is_new else self.change.old_index

    @cached_property
    def homes(self) -> list[Place]:
        return top_level(self.index, self.word, self.family)

    @property
    def is_polyfill(self) -> bool:
        """The project defines it only under an `#if`, for the platforms whose library lacks it."""
        if self.family != "c" and self.file.new.parsed.language.name != "csharp":
            return False
        texts = self.change.new_texts if self.is_new else self.change.old_texts
        for home in self.homes:
            is_header = self.family == "c" and not is_compiled_alone(home.path)  # whose guard is one
            if is_header or not is_conditional(texts.lines(home.path) or (), home.line - 1):
                return False
        return bool(self.homes)

    def files_naming(self) -> list[str]:
        change = self.change
        mentions = read_mentions(change.project, change.new)
        return files_naming(change.project, change.new, mentions, self.word, self.family)

    @cached_property
    def modules(self) -> set[str]:
        """Those of its homes, and of the tests' files that define it too, which the index lacks."""
        index = self.index
        modules = {index.entries[index.file_numbers[home.path]].module for home in self.homes}
        for path in self.files_naming():
            parsed = self.change.parsed(path) if path not in index.file_numbers else None
            if parsed and binds(parsed, self.word, by_import=False):
                modules.add(package_of(parsed))
        return modules

    def witnesses(self) -> list[str]:
        """The nearest files first."""
        path = self.file.path
        others = [other for other in self.files_naming() if other != path]
        others.sort(key=lambda other: -len(posixpath.commonpath([other, path])))
        return others[:MOST_WITNESSES]


def package_of(parsed: Parsed) -> str:
    heading = re.search(rb"^\s*(?:package|namespace) ([\w.]+)", parsed.code, re.MULTILINE)
    return heading[1].decode() if heading else ""


def lacks_header(name: ProjectName) -> bool:
    """For C and C++: no header of its file has the name, though one does for each other file that uses it."""
    if not name.is_new and not name.homes:
        return False
    naming = set(read_mentions(name.change.project, name.change.new).files_with(name.word))
    headers = Headers(name.change.new_texts)
    if naming & headers.reached_from(name.file.path):
        return False
    homes = [home for home in name.homes if home.path != name.file.path]
    if not homes or len(homes) < len(name.homes):
        return False
    namespaces = {home.short.partition("(")[0].rpartition(".")[0] for home in homes if "#" not in home.symbol}
    if not all(namespace.encode() in name.file.new.parsed.code for namespace in namespaces):
        return False  # it is a namesake, in a namespace that this file has nothing to do with
    programs = [path for path in name.witnesses() if is_compiled_alone(path)]
    others = [path for path in programs if path not in {home.path for home in homes}]
    return all(naming & headers.reached_from(path) for path in others)


def top_level(index: Index, name: str, family: str) -> list[Place]:
    """The project's functions, types and constants of that name that are in no class."""
    places = []
    for method in index.named(name):
        if not index.scopes.is_class[index.scope[method]] and not index.label(method).scope:
            places.append(index.method(method))
    for number in index.declarations_named(name):
        if not index.scopes.is_class[index.declaration_scope[number]]:
            places.append(index.declaration(number))

    homes = []
    for place in places:
        language = language_in(index.snapshot, place.path)
        if language and language.family == family and not place.path.endswith(".d.ts"):
            homes.append(place)
    return homes
