"""The methods that differ between two snapshots."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ctxrepair.errors import CtxError
from ctxrepair.index.index import Index
from ctxrepair.index.project import note_skipped
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.compare import MethodChange, Version, compare
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.parse import parse
from ctxrepair.syntax.source import Unreadable, decode

FILES_PER_READ = 50
LARGEST_KEPT = 400_000  # bytes of a file's two versions; larger trees make room for indexing


@dataclass(frozen=True)
class Edit:
    """An added method has no `old` version, and a removed one no `new`."""

    old_path: str
    path: str
    old: Version | None
    new: Version | None

    @property
    def modifies(self) -> bool:
        return bool(self.old and self.new)


def edits_between(old: Snapshot, new: Snapshot, wanted: Callable[[str], bool] = bool) -> list[Edit]:
    """Comments, formatting and methods that only moved, even to another file, are no edits."""
    paths = [path for path in old.changed_paths(new) if wanted(path)]
    edits = [Edit(path, path, change.old, change.new) for path, change in _changes(old, new, paths)]
    return _follow_moves(edits)


def locate(index: Index, path: str, version: Version) -> int:
    """A method's number in the index of the snapshot that this version comes from."""
    span, method = index.methods_in(path), version.method
    if not span:  # comparing a file reads less of it than indexing does, so it may pass where that does not
        problem = next((entry.problem for entry in index.entries if entry.path == path), "is not indexed")
        raise CtxError(f"{path} {problem}; leave it out with ctx.exclude")
    lines = index["method.line"][span.start : span.stop]
    here = [span[int(offset)] for offset in (lines == method.line).nonzero()[0]]
    named = [each for each in here if index.label(each).name == method.name]
    return next((each for each in named if index.label(each).signature in ("", method.signature)), named[0])


def _changes(old: Snapshot, new: Snapshot, paths: list[str]) -> Iterator[tuple[str, MethodChange]]:
    for start in range(0, len(paths), FILES_PER_READ):
        batch = paths[start : start + FILES_PER_READ]
        before, after = (
            {path: b"" for path in batch if path not in side.blobs}
            | side.read_many(side.blobs.keys() & batch)
            for side in (old, new)
        )
        for path in batch:
            language, old_content, content = language_of(path), before.get(path), after.get(path)
            if language and old_content is not None and content is not None:
                try:
                    parsed = parse(language, decode(old_content).text)
                    edited = parse(language, decode(content).text, parsed)
                    changes = compare(parsed, edited)
                except Unreadable as problem:
                    note_skipped(path, str(problem))
                    continue
                if len(parsed.code) + len(edited.code) > LARGEST_KEPT:
                    parsed.release_tree()
                    edited.release_tree()
                yield from ((path, change) for change in changes)


def _follow_moves(edits: list[Edit]) -> list[Edit]:
    """Join each removal to the addition that is the same method in another file."""
    keys: list[Callable[[Version], object]] = [
        lambda version: version.essence,
        lambda version: (version.method.local_name, version.method.signature),
    ]
    for key in keys:
        added: dict[object, list[Edit]] = {}
        for edit in edits:
            if edit.new and not edit.old:
                added.setdefault(key(edit.new), []).append(edit)
        kept, absorbed = [], set()
        for edit in edits:
            if edit.old and not edit.new and (arrivals := added.get(key(edit.old))):
                arrival = arrivals.pop()
                absorbed.add(arrival)
                if arrival.new and arrival.new.essence != edit.old.essence:
                    kept.append(Edit(edit.old_path, arrival.path, edit.old, arrival.new))
            else:
                kept.append(edit)
        edits = [edit for edit in kept if edit not in absorbed]
    return edits
