"""What the rest of the project, and its recent history, can say about a bug."""

import math
import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, islice
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.recent import RecentHistory, RecentHunk
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.member import Lines
from ctxrepair.repo.git import Repository
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.extract import outline_file
from ctxrepair.syntax.language import Language, Parameter
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.outline import Outline
from ctxrepair.syntax.roles import role_of_path
from ctxrepair.text import Unreadable

# The nearest files are searched, up to limits that keep a query well under a second in any project.
MOST_FILES = 1200
MOST_BYTES = 5_000_000
LARGEST_OUTLINED = 200_000
MOST_NAMES = 12
MOST_HITS = 120  # of one name
MOST_PASSAGES = 200
WIDE_PASSAGES = 25  # the best ones come with the lines around them
MOST_DECLARING_FILES = 5
LONGEST_LINE = 200

_DECLARES_TYPE = re.compile(rb"\b(class|interface|enum|struct|record|trait|type|object) +$")
_DECLARES_METHOD = re.compile(rb"\s*((async )?def|func?|fn|function|(public|protected|static)\b[^=(]*) $")


class Declaration(NamedTuple):
    """A method, or a field, which has no parameters."""

    owner: str  # the class; empty at the top level
    name: str
    type: str  # of its value or result
    parameters: tuple[Parameter, ...] | None


@dataclass(frozen=True)
class ProjectContext:
    passages: list[Lines] = field(default_factory=list)  # from other files; the most alike first
    uses: dict[str, int] = field(default_factory=dict)  # how often other files use each name in the bug
    declarations: list[Declaration] = field(default_factory=list)  # from the files that the bug draws on
    changes: list[RecentHunk] = field(default_factory=list)


def declarations_in(found: Outline) -> list[Declaration]:
    """A constructor goes by the name of its class."""
    methods = [
        Declaration(
            each.scope.name,
            each.scope.name if each.is_constructor else each.name,
            each.returns,
            tuple(each.parameters),
        )
        for each in found.methods
        if not each.scope.method
    ]
    fields = (
        Declaration(scope.name, name, each.type, None)
        for scope in found.scopes
        for name, each in scope.fields.items()
    )
    return [*methods, *fields]


class ProjectSearch:
    """Keeps what it has read, so that a second bug in the same repository costs little."""

    def __init__(self, repo: Repository) -> None:
        self.history = RecentHistory(repo)
        self._contents: dict[str, bytes] = {}
        self._declared: dict[str, list[Declaration]] = {}
        self._production: dict[str, Language | None] = {}

    def survey(self, snapshot: Snapshot, site: BugSite) -> ProjectContext:
        paths, contents = self._nearest_files(snapshot, site)
        text = b"\n".join([b"", *contents, b""])
        file_starts = list(accumulate((len(content) + 1 for content in contents), initial=1))
        used = [name for name in dict.fromkeys(site.tokens) if site.is_name(name) and len(name) > 2]
        used = [name for name in used if name not in site.language.self_names][:MOST_NAMES]
        types = [site.type_of(name) for name in used]
        types += [name.rpartition(".")[2] for scope in site.scopes for name in scope.supers]
        callees = [bracket.callee for bracket in site.brackets]
        namesakes = [site.method.name] if site.method and not site.method.is_constructor else []
        hits = {name: _find(text, name) for name in dict.fromkeys(used + callees + types + namesakes) if name}

        declaring = {name: _declaring(text, positions) for name, positions in hits.items()}
        by_certainty = sorted((places for places in declaring.values() if places), key=len)
        files = dict.fromkeys(bisect_right(file_starts, places[0]) - 1 for places in by_certainty)
        declarations = [
            declaration
            for number in islice(files, MOST_DECLARING_FILES)
            for declaration in self._declarations(snapshot, paths[number])
        ]
        siblings = [_lines_at(text, at, 0, 30) for name in namesakes for at in declaring[name][:4]]
        return ProjectContext(
            _passages(text, (hits[name] for name in used)) + siblings,
            {name: len(positions) for name, positions in hits.items()},
            declarations,
            self.history.changes(snapshot.commit, site.bug),
        )

    def _nearest_files(self, snapshot: Snapshot, site: BugSite) -> tuple[list[str], list[bytes]]:
        """Production code in the bug's language: imported files first, and then by folder."""
        own, imported = site.bug.path, {*site.outline.imports}
        imported.update(part for name in site.outline.imports.values() for part in name.split(".")[-2:])
        folders: dict[str, int] = {}

        def nearness(path: str) -> int:
            folder, _, name = path.rpartition("/")
            if folder not in folders:
                folders[folder] = len(os.path.commonpath([folder, own]))
            return folders[folder] + len(own) * (name.partition(".")[0] in imported)

        for path in snapshot.blobs.keys() - self._production.keys():
            language = language_of(path)
            self._production[path] = language if language and not role_of_path(language, path) else None
        paths = [path for path in snapshot.blobs if self._production[path] is site.language and path != own]
        paths = sorted(sorted(paths), key=nearness, reverse=True)[:MOST_FILES]
        kept = {
            blob: self._contents[blob] for path in paths if (blob := snapshot.blobs[path]) in self._contents
        }
        unread = snapshot.read_many(path for path in paths if snapshot.blobs[path] not in kept)
        self._contents = kept | {snapshot.blobs[path]: content or b"" for path, content in unread.items()}
        contents = [self._contents.get(snapshot.blobs[path], b"") for path in paths]
        fitting = bisect_right(list(accumulate(map(len, contents))), MOST_BYTES)
        return paths[:fitting], contents[:fitting]

    def _declarations(self, snapshot: Snapshot, path: str) -> list[Declaration]:
        blob, language = snapshot.blobs[path], self._production[path]
        if blob not in self._declared:
            self._declared[blob] = []
            with suppress(Unreadable):
                if language and len(self._contents[blob]) <= LARGEST_OUTLINED:
                    self._declared[blob] = declarations_in(outline_file(language, path, self._contents[blob]))
        return self._declared[blob]


def _find(text: bytes, name: str) -> list[int]:
    word = re.escape(name.encode(errors="replace"))
    # With the word first, the search can skip ahead as a plain one does.
    matches = re.finditer(rb"%b\b(?<!\w%b)" % (word, word), text)
    return [match.start() for match in islice(matches, MOST_HITS)]


def _declaring(text: bytes, positions: list[int]) -> list[int]:
    leads = ((at, text[text.rfind(b"\n", 0, at) + 1 : at][:LONGEST_LINE]) for at in positions)
    return [at for at, lead in leads if _DECLARES_METHOD.match(lead) or _DECLARES_TYPE.search(lead)]


def _passages(text: bytes, hits: Iterable[list[int]]) -> list[Lines]:
    """The lines that share the most, and the rarest, names with the bug."""
    weights: dict[int, float] = defaultdict(float)
    for positions in hits:
        for start in dict.fromkeys(text.rfind(b"\n", 0, at) + 1 for at in positions):
            weights[start] += math.log(4 * MOST_HITS / len(positions))
    best = sorted(weights, key=weights.__getitem__, reverse=True)
    code = (at for at in best if not text[at : at + 40].lstrip().startswith((b"*", b"/", b"#", b"import ")))
    return [
        _lines_at(text, at, *((2, 3) if rank < WIDE_PASSAGES else (0, 0)))
        for rank, at in enumerate(islice(code, MOST_PASSAGES))
    ]


def _lines_at(text: bytes, position: int, before: int, after: int) -> Lines:
    start = position
    for _ in range(before + 1):
        start = max(text.rfind(b"\n", 0, start), 0)
    return tuple(islice(_lines_from(text, start + 1), before + 1 + after))


def _lines_from(text: bytes, start: int) -> Iterator[str]:
    while (end := text.find(b"\n", start)) >= 0:
        yield text[start:end].decode(errors="replace").rstrip() if end - start <= LONGEST_LINE else ""
        start = end + 1
