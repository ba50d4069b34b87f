"""Which methods a past commit edited in one file. Each pair of versions is compared once, and cached."""

import marshal
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ctxrepair.batches import batches
from ctxrepair.feedback import progress
from ctxrepair.index import tables
from ctxrepair.index.identity import history_key
from ctxrepair.index.project import Project
from ctxrepair.repo.blobs import read_blobs, size_limit
from ctxrepair.repo.git import Repository
from ctxrepair.repo.log import FileChange
from ctxrepair.store.cache import digest
from ctxrepair.syntax.languages import language_of
from ctxrepair.text import Unreadable, decode

if TYPE_CHECKING:
    from ctxrepair.syntax.compare import MethodChange

VERSION = 3
CHANGES_PER_JOB = 40
FEWEST_JOBS_FOR_WORKERS = 8  # each worker compiles the queries anew


class EditedMethods(NamedTuple):
    """Of one file in one commit, by `history_key`."""

    modified: tuple[int, ...] = ()
    added: tuple[int, ...] = ()


def edited_in(project: Project, changes: Iterable[FileChange]) -> dict[FileChange, EditedMethods]:
    """A change whose blobs a partial clone lacks is left out."""
    kind = f"edited{tables.VERSION}.{VERSION}"
    keys = {change: digest(*change) for change in changes}
    stored = project.cache.get_many(kind, keys.values())
    edited, unread = {}, []
    for change, key in keys.items():
        if key in stored:
            edited[change] = EditedMethods(*marshal.loads(stored[key]))
        else:
            unread.append(change)

    if not unread:
        return edited
    from ctxrepair.parallel import map_in_processes

    unread.sort(key=lambda change: change.path)  # the versions of a file are quicker to read together
    jobs = [(project.repo, batch) for batch in batches(unread, CHANGES_PER_JOB)]
    run = map_in_processes if len(jobs) >= FEWEST_JOBS_FOR_WORKERS else map
    for compared in progress(run(_compare, jobs), f"Reading {len(unread):,} past changes", len(jobs)):
        # They are saved as they come, since the hook may be cut short.
        project.cache.put_many(
            kind, {keys[change]: marshal.dumps(tuple(compared[change])) for change in compared}
        )
        edited |= compared
    return edited


def _compare(job: tuple[Repository, list[FileChange]]) -> dict[FileChange, EditedMethods]:
    from ctxrepair.syntax.compare import compare_texts

    repo, changes = job
    blobs = {change.old_blob for change in changes} | {change.blob for change in changes}
    contents = read_blobs(repo, blobs, max(size_limit(change.path) for change in changes))
    edited = {}
    for change in changes:
        if change.old_blob not in contents or change.blob not in contents:
            continue
        old_content, content = contents[change.old_blob], contents[change.blob]
        language = language_of(change.path, content or b"")
        method_changes = []
        if language and old_content is not None and content is not None:  # a script indeed, and not too large
            with suppress(Unreadable):
                method_changes = compare_texts(language, decode(old_content).text, decode(content).text)
        edited[change] = _by_history_key(change.path, method_changes)
    return edited


def _by_history_key(path: str, method_changes: "list[MethodChange]") -> EditedMethods:
    """Overloads share a key, which counts as added only if none of them was modified."""
    modified, added = set(), set()
    for change in method_changes:
        if change.new and change.old:
            modified.add(history_key(path, change.new.method))
        elif change.new:
            added.add(history_key(path, change.new.method))
    return EditedMethods(tuple(sorted(modified)), tuple(sorted(added - modified)))
