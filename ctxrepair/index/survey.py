"""What a snapshot's paths do not tell: which files are scripts, and what the project says of its files."""

from dataclasses import replace

from ctxrepair.batches import batches
from ctxrepair.index.own_packages import files_of_own_packages
from ctxrepair.repo.linguist import NO_LABELS, Labels
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.cache import Cache
from ctxrepair.syntax.languages import labelled_language
from ctxrepair.syntax.shebang import may_be_script, script_language

VERSION = 1  # raise it with any change to `script_language`
FILES_PER_READ = 100


def surveyed(snapshot: Snapshot, labels: dict[str, Labels], cache: Cache) -> Snapshot:
    """The snapshot with its `languages` and `labels`. A file is read for this only when it is first met."""
    labels = dict(labels)
    for path in files_of_own_packages(snapshot, cache):
        said = labels.get(path, NO_LABELS)
        if said.vendored is None:
            labels[path] = said._replace(vendored=False)

    languages = _script_languages(snapshot, cache)
    # A rule as wide as `*`, which labels even itself, is there for GitHub's statistics and says nothing.
    blanket = labels.get(".gitattributes", NO_LABELS).language
    for path, said in labels.items():
        if said.language is None or said.language == blanket:
            continue
        if (name := labelled_language(path, said.language)) is not None:
            languages[path] = name
    return replace(snapshot, languages=languages, labels=labels)


def _script_languages(snapshot: Snapshot, cache: Cache) -> dict[str, str]:
    kind = f"script{VERSION}"
    blobs = {path: blob for path, blob in snapshot.blobs.items() if may_be_script(path)}
    names = cache.get_many(kind, blobs.values())
    unread = [path for path, blob in blobs.items() if blob not in names]
    for batch in batches(unread, FILES_PER_READ):
        fresh = {}
        for path, content in snapshot.read_many(batch).items():
            fresh[blobs[path]] = script_language(content or b"").encode()
        cache.put_many(kind, fresh)
        names |= fresh
    return {path: names[blob].decode() for path, blob in blobs.items() if names.get(blob)}
