"""What the rest of the project, and its recent history, can say about a bug."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.declarations import Declaration, declarations_in, supertypes_in
from ctxrepair.fix.members.edits.context.project_text import ProjectText
from ctxrepair.fix.members.edits.context.recent import RecentHistory, RecentHunk
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.member import Lines
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.extract import outline
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.parse import parse
from ctxrepair.syntax.sequences import token_at
from ctxrepair.syntax.spelling import type_name
from ctxrepair.text import Unreadable, decode

# The nearest files are searched, up to limits that keep a query well under a second in any project.
MOST_FILES = 1200
MOST_BYTES = 5_000_000
LARGEST_OUTLINED = 200_000  # bytes
MOST_NAMES = 12
SHORTEST_NAME = 3  # characters; shorter ones are everywhere
MOST_DECLARING_FILES = 5
MOST_FURTHER_TYPES = 3
MOST_RESPELT = 2
MOST_NAMESAKES = 4  # methods of other files with the name of the bug's own
NAMESAKE_LINES = 30


@dataclass(frozen=True)
class ProjectContext:
    passages: list[Lines] = field(default_factory=list)  # from other files; the most alike first
    uses: dict[str, int] = field(default_factory=dict)  # how often other files use each name in the bug
    declarations: list[Declaration] = field(default_factory=list)  # from the files that the bug draws on
    supertypes: dict[str, list[str]] = field(default_factory=dict)  # of the classes in those files
    spellings: list[str] = field(default_factory=list)  # names like those that only the bug's line has
    changes: list[RecentHunk] = field(default_factory=list)


class _Declared(NamedTuple):
    """What one file declares."""

    members: list[Declaration]
    supertypes: dict[str, list[str]]


class ProjectSearch:
    """Keeps what it has read, so that a second bug in the same repository costs little."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.history = RecentHistory(project)
        self._contents: dict[str, bytes] = {}  # by blob
        self._declared: dict[str, _Declared] = {}  # by blob
        self._languages: dict[str, Language | None] = {}  # by path; None unless it is production code

    def search(self, snapshot: Snapshot, site: BugSite) -> ProjectContext:
        text = ProjectText(self._read(snapshot, self._nearest_paths(snapshot, site)))
        used = _names_used(site)
        hits = {name: text.find(name) for name in _names_sought(site, used)}
        declared_at = {name: text.declaring(positions) for name, positions in hits.items()}

        paths = _declaring_paths(text, declared_at)[:MOST_DECLARING_FILES]
        declared = self._declared_in(snapshot, paths)
        further_types = _types_behind(site, declared, hits.keys())
        further_at = {name: text.declaring(text.find(name)) for name in further_types}
        paths += _declaring_paths(text, further_at)
        declared = self._declared_in(snapshot, list(dict.fromkeys(paths)))

        passages = text.best_passages([hits[name] for name in used])
        if method_name := _method_name(site):
            for position in declared_at[method_name][:MOST_NAMESAKES]:
                passages.append(text.lines_at(position, before=0, after=NAMESAKE_LINES))

        spellings = []
        for name in lone_names(site, [name for name in used if not hits[name]])[:MOST_RESPELT]:
            spellings += text.spelt_like(name)
        return ProjectContext(
            passages=passages,
            uses={name: len(positions) for name, positions in hits.items()},
            declarations=declared.members,
            supertypes=declared.supertypes,
            spellings=spellings,
            changes=self.history.changes(snapshot, site.bug),
        )

    def _nearest_paths(self, snapshot: Snapshot, site: BugSite) -> list[str]:
        """Production code in the bug's language: imported files first, and then by folder."""
        bug_path = site.bug.path
        imported = set(site.outline.imports)
        for dotted_name in site.outline.imports.values():
            imported.update(dotted_name.split(".")[-2:])  # the file is named for one of these
        folder_nearness: dict[str, int] = {}

        def nearness(path: str) -> int:
            folder, _, file_name = path.rpartition("/")
            if folder not in folder_nearness:
                folder_nearness[folder] = len(os.path.commonpath([folder, bug_path]))
            if file_name.partition(".")[0] in imported:
                return folder_nearness[folder] + len(bug_path)  # more than any folder can have
            return folder_nearness[folder]

        for path in snapshot.blobs.keys() - self._languages.keys():
            language = language_in(snapshot, path)
            is_production = language is not None and self.project.role(snapshot, path) is None
            self._languages[path] = language if is_production else None
        paths = []
        for path in sorted(snapshot.blobs):
            if _is_same_language(self._languages[path], site.language) and path != bug_path:
                paths.append(path)
        return sorted(paths, key=nearness, reverse=True)[:MOST_FILES]

    def _read(self, snapshot: Snapshot, paths: list[str]) -> dict[str, bytes]:
        """The contents of the first files, up to `MOST_BYTES`. Those of the last search are used again."""
        earlier = self._contents
        self._contents = {}
        unread = []
        for path in paths:
            blob = snapshot.blobs[path]
            if blob in earlier:
                self._contents[blob] = earlier[blob]
            else:
                unread.append(path)
        for path, content in snapshot.read_many(unread).items():
            self._contents[snapshot.blobs[path]] = content or b""

        files = {}
        size = 0
        for path in paths:
            content = self._contents.get(snapshot.blobs[path], b"")
            size += len(content)
            if size > MOST_BYTES:
                break
            files[path] = content
        return files

    def _declared_in(self, snapshot: Snapshot, paths: list[str]) -> _Declared:
        together = _Declared([], {})
        for path in paths:
            blob = snapshot.blobs[path]
            if blob not in self._declared:
                self._declared[blob] = _read_declared(self._languages[path], path, self._contents[blob])
            together.members.extend(self._declared[blob].members)
            together.supertypes.update(self._declared[blob].supertypes)
        return together


def _read_declared(language: Language | None, path: str, content: bytes) -> _Declared:
    if language and len(content) <= LARGEST_OUTLINED:
        with suppress(Unreadable):
            whole = outline(parse(language, decode(content).text), path)  # `definitions` omits supertypes
            return _Declared(declarations_in(whole), supertypes_in(whole))
    return _Declared([], {})


def _is_same_language(other: Language | None, own: Language) -> bool:
    """JavaScript, TypeScript and their variants count as one, as they share their idioms."""
    return other is not None and other.idioms is own.idioms


def _names_used(site: BugSite) -> list[str]:
    """The names in the bug's lines that are worth a search."""
    names = []
    for token in dict.fromkeys(site.tokens):
        if site.is_name(token) and len(token) >= SHORTEST_NAME and token not in site.language.self_names:
            names.append(token)
    return names[:MOST_NAMES]


def _names_sought(site: BugSite, used: list[str]) -> list[str]:
    """The used names, the callees, the types of the names and of `this`, and the method's own name."""
    names = list(used)
    names += [bracket.callee for bracket in site.brackets]
    names += map(site.type_of, used)
    for scope in site.scopes:
        names += [supertype.rpartition(".")[2] for supertype in scope.supers]
    names.append(_method_name(site))
    return list(dict.fromkeys(filter(None, names)))


def _method_name(site: BugSite) -> str:
    """Empty for a constructor, which has nothing to learn from its namesakes."""
    if not site.method or site.method.is_constructor:
        return ""
    return site.method.name


def _declaring_paths(text: ProjectText, declared_at: dict[str, list[int]]) -> list[str]:
    """The nearest file that declares each name. The fewer declarations a name has, the surer that is."""
    surest_first = sorted(filter(None, declared_at.values()), key=len)
    paths = dict.fromkeys(text.path_at(positions[0]) for positions in surest_first)
    return list(paths)


def _types_behind(site: BugSite, declared: _Declared, sought: Collection[str]) -> list[str]:
    """The types that only other files reveal: further supertypes, and those of the members in the bug."""
    types = []
    for name in sought:
        types += declared.supertypes.get(name, [])
    receivers = _receivers(site)
    for declaration in declarations_in(site.outline) + declared.members:
        if declaration.name in receivers:
            types.append(type_name(site.language, declaration.type).rpartition(".")[2])
    known = {"", *sought, *declared.supertypes, *site.language.builtins, *site.language.keywords}
    return [name for name in dict.fromkeys(types) if name not in known][:MOST_FURTHER_TYPES]


def _receivers(site: BugSite) -> set[str]:
    """The fields and methods whose value a dot follows."""
    dots = site.language.idioms.dots
    receivers = {token for token, after in pairwise(site.tokens) if after in dots}
    for bracket in site.brackets:
        if token_at(site.tokens, bracket.close + 1) in dots:
            receivers.add(bracket.callee)
    return receivers


def lone_names(site: BugSite, names: list[str]) -> list[str]:
    """Those that the rest of the file lacks too, and that may therefore be misspelt."""
    in_file = {*site.above, *site.below, *site.language.builtins}
    return [name for name in names if name not in in_file]
