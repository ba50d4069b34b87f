"""Which whole words each text file holds, and how often: tests and docs too, with no parsing.

A word is a run of letters, digits and underscores, and its case counts. Words are stored as 32-bit
hashes, so very rarely a file is listed for a word that it lacks: read it before you say that it has one.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from ctxrepair.batches import batches
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays, hashed, join, owners_of, starts_of
from ctxrepair.store.cache import digest
from ctxrepair.syntax.embedded import code_in
from ctxrepair.syntax.languages import language_of
from ctxrepair.text import Unreadable, decode

KIND = "mentions2"
FILES_PER_READ = 200
LARGEST_OTHER_FILE = 2**20  # bytes; beyond this, what is not source is data that nobody edits by hand
MOST_TIMES = 255  # that a word is counted in one file, so that the count fits in a byte
SIEVE_BITS = 18  # of a hash, for a table that rules out most words with one look-up
# These are never read, since a project's pictures can outweigh its code many times.
BINARY_SUFFIXES = (
    ".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".zip", ".gz", ".jar", ".class", ".dll",
    ".exe", ".so", ".ttf", ".otf", ".woff", ".woff2", ".mp3", ".mp4", ".wav", ".wasm", ".npz",
)  # fmt: skip

_TO_BUCKET = np.uint32(32 - SIEVE_BITS)

WORD = re.compile(r"\w+")
# For `bytes.translate`: it makes a space of each ASCII character that is no part of a word.
_SEPARATORS_TO_SPACES = re.sub(rb"[^\w\x80-\xff]", b" ", bytes(range(256)))


class Holders(NamedTuple):
    """Each row says that a file holds one of the words that were asked for."""

    word: np.ndarray  # its position among those words
    file: np.ndarray  # its position in `Mentions.paths`


class FileWords(NamedTuple):
    hashes: np.ndarray  # of its distinct words
    times: np.ndarray  # that each occurs, up to `MOST_TIMES`


class Mentions:
    """Each question scans all the words once, so ask about many words together where you can."""

    def __init__(self, arrays: Arrays) -> None:
        fields = arrays["files"].tobytes().decode(errors="surrogateescape").split("\0")[:-1]
        self.paths = fields[::2]  # sorted
        self.blobs = fields[1::2]
        self.sizes = arrays["sizes"]  # each file's distinct words; a binary or huge file has none
        self._hashes = arrays["hashes"]  # of each file's words in turn
        self._times = arrays["times"]
        self._starts = starts_of(self.sizes)

    @cached_property
    def file_numbers(self) -> dict[str, int]:
        return {path: number for number, path in enumerate(self.paths)}

    def has_words(self, path: str) -> bool:
        """False for a file that is absent, empty, binary or huge."""
        return path in self.file_numbers and bool(self.sizes[self.file_numbers[path]])

    def files_with(self, text: str) -> list[str]:
        """Sorted. A text of several words, such as `--dry-run` or `$el`, stands for all of them."""
        return self.files_with_all([text])

    def files_with_all(self, texts: Iterable[str]) -> list[str]:
        words = sorted(set(WORD.findall(" ".join(texts))))
        if not words:
            return []
        found = np.bincount(self.holders(words).file)
        return [self.paths[file] for file in np.flatnonzero(found == len(words))]

    def file_counts(self, words: Iterable[str]) -> dict[str, int]:
        """How many files hold each word."""
        ordered = sorted(set(words))
        counts = np.bincount(self.holders(ordered).word, minlength=len(ordered))
        return dict(zip(ordered, counts.tolist(), strict=True))

    def holders(self, words: Sequence[str]) -> Holders:
        """In the order of the files."""
        return self.holders_and_times(words)[0]

    def holders_and_times(self, words: Sequence[str]) -> tuple[Holders, np.ndarray]:
        """With each row, how often the file has the word."""
        wanted = np.fromiter(map(hashed, words), np.uint32)
        sieve = np.zeros(2**SIEVE_BITS, bool)
        sieve[wanted >> _TO_BUCKET] = True
        rows = np.flatnonzero(sieve.take(self._buckets))
        matching, word = join(self._hashes[rows], wanted)
        rows = rows[matching]
        return Holders(word, np.searchsorted(self._starts, rows, "right") - 1), self._times[rows]

    def likeness(self, path: str) -> np.ndarray:
        """Of each file to one: each word of that file has one vote, which the files share as they use it."""
        if not self.has_words(path):
            return np.zeros(len(self.paths))
        own = self.words_in(self.file_numbers[path]).hashes >> _TO_BUCKET
        positions = np.zeros(2**SIEVE_BITS, np.int32)  # of each of its words, counted from 1
        positions[own] = np.arange(1, len(own) + 1)
        position_of_row = positions.take(self._buckets)
        rows = np.flatnonzero(position_of_row > 0)
        word, weights = position_of_row.take(rows), np.sqrt(self._times.take(rows), dtype=float)
        weights /= np.bincount(word, weights).take(word)
        files = owners_of(np.diff(np.searchsorted(rows, self._starts)))
        return np.bincount(files, weights, len(self.paths))

    def words_in(self, file: int) -> FileWords:
        rows = slice(self._starts[file], self._starts[file + 1])
        return FileWords(self._hashes[rows], self._times[rows])

    @cached_property
    def _buckets(self) -> np.ndarray:
        return (self._hashes >> _TO_BUCKET).astype(np.intp)


def read_mentions(project: Project, snapshot: Snapshot) -> Mentions:
    """Only the files that differ from those of the last snapshot asked for are read."""
    key = _content_key(snapshot.blobs)
    if known := project.memory.get(Mentions, key):
        return known
    arrays = project.cache.load_arrays(KIND, key)
    if arrays is None:
        words = _unchanged_files(snapshot, _latest(project))
        words.update(_read_files(snapshot, sorted(snapshot.blobs.keys() - words.keys())))
        # What a partial clone lacks is left out of the key too, so that it is tried again.
        blobs = {path: snapshot.blobs[path] for path in sorted(words)}
        key, arrays = _content_key(blobs), _tabulate(blobs, [words[path] for path in blobs])
        if not snapshot.unsaved:
            project.cache.save_arrays(KIND, key, arrays)
    return project.memory.keep(key, Mentions(arrays))


def _latest(project: Project) -> Mentions | None:
    if known := project.memory.latest(Mentions):
        return known
    arrays = project.cache.load_arrays(KIND)
    return Mentions(arrays) if arrays else None


def text_of(path: str, content: bytes | None) -> str:
    """Empty for a file that is binary or huge."""
    language = language_of(path)
    if content is None or (len(content) > LARGEST_OTHER_FILE and not language):
        return ""
    try:
        if language and language.name == "notebook":  # most of one is output, and its code is quoted
            return code_in(language, decode(content).text).text
        return decode(content).text
    except Unreadable:
        return ""


def _content_key(blobs: dict[str, str]) -> str:
    paths = sorted(blobs)
    return digest(*paths, *map(blobs.__getitem__, paths))


def _unchanged_files(snapshot: Snapshot, earlier: Mentions | None) -> dict[str, FileWords]:
    if earlier is None:
        return {}
    words = {}
    for number, path in enumerate(earlier.paths):
        if snapshot.blobs.get(path) == earlier.blobs[number]:
            words[path] = earlier.words_in(number)
    return words


def _read_files(snapshot: Snapshot, paths: list[str]) -> Iterator[tuple[str, FileWords]]:
    to_read = []
    for path in paths:
        if path.lower().endswith(BINARY_SUFFIXES):
            yield path, _count_words("")
        else:
            to_read.append(path)
    for batch in batches(to_read, FILES_PER_READ):
        for path, content in snapshot.read_many(batch).items():
            yield path, _count_words(text_of(path, content))


def _count_words(text: str) -> FileWords:
    """Splitting bytes finds what `WORD` does, several times as fast."""
    counts = Counter(text.encode(errors="replace").translate(_SEPARATORS_TO_SPACES).split())
    if not text.isascii():  # such characters as curly quotes and dashes part words too
        for piece in list(filterfalse(bytes.isascii, counts)):
            times = counts.pop(piece)
            for word in WORD.findall(piece.decode()):
                counts[word.encode()] += times
    hashes = np.fromiter(map(zlib.crc32, counts), np.uint32, len(counts))  # which is what `hashed` gives
    all_times = np.fromiter(counts.values(), np.intp, len(counts))
    return FileWords(hashes, np.minimum(all_times, MOST_TIMES).astype(np.uint8))


def _tabulate(blobs: dict[str, str], by_file: list[FileWords]) -> Arrays:
    listing = "".join(f"{path}\0{blob}\0" for path, blob in blobs.items())
    hashes, times = zip(_count_words(""), *by_file, strict=True)  # the first is for a project without files
    return {
        "files": np.frombuffer(listing.encode(errors="surrogateescape"), np.uint8),
        "sizes": np.fromiter(map(len, hashes[1:]), np.int32),
        "hashes": np.concatenate(hashes),
        "times": np.concatenate(times),
    }
