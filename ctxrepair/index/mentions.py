"""Which whole words each text file holds: tests, docs and build files too, with no parsing.

A word is a run of letters, digits and underscores, and its case counts. Words are stored as 32-bit
hashes, so very rarely a file is listed for a word that it lacks: read it before you say that it has one.
"""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ctxrepair.batches import batches
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays, hashed, join, starts_of
from ctxrepair.store.cache import digest
from ctxrepair.syntax.languages import language_of
from ctxrepair.text import Unreadable, decode

KIND = "mentions1"
FILES_PER_READ = 200
LARGEST_OTHER_FILE = 2**20  # bytes; beyond this, what is not source is data that nobody edits by hand
SIEVE_BITS = 18  # of a hash, for a table that rules out most words with one look-up
# These are never read, since a project's pictures can outweigh its code many times.
BINARY_SUFFIXES = (
    ".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".zip", ".gz", ".jar", ".class", ".dll",
    ".exe", ".so", ".ttf", ".otf", ".woff", ".woff2", ".mp3", ".mp4", ".wav", ".wasm", ".npz",
)  # fmt: skip

WORD = re.compile(r"\w+")
# For `bytes.translate`: it makes a space of each ASCII character that is no part of a word.
_SEPARATORS_TO_SPACES = re.sub(rb"[^\w\x80-\xff]", b" ", bytes(range(256)))


class Holders(NamedTuple):
    """Each row says that a file holds one of the words that were asked for."""

    word: np.ndarray  # its position among those words
    file: np.ndarray  # its position in `Mentions.paths`


class Mentions:
    """Each question scans all the words once, so ask about many words together where you can."""

    def __init__(self, arrays: Arrays) -> None:
        fields = arrays["files"].tobytes().decode(errors="surrogateescape").split("\0")[:-1]
        self.paths = fields[::2]  # sorted
        self.blobs = fields[1::2]
        self.sizes = arrays["sizes"]  # each file's distinct words; a binary or huge file has none
        self._hashes = arrays["hashes"]  # of each file's words in turn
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
        wanted = np.fromiter(map(hashed, words), np.uint32)
        shift = np.uint32(32 - SIEVE_BITS)
        sieve = np.zeros(2**SIEVE_BITS, bool)
        sieve[wanted >> shift] = True
        rows = np.flatnonzero(sieve.take(self._hashes >> shift))
        matching, word = join(self._hashes[rows], wanted)
        return Holders(word, np.searchsorted(self._starts, rows[matching], "right") - 1)

    def hashes_in(self, file: int) -> np.ndarray:
        return self._hashes[self._starts[file] : self._starts[file + 1]]


def read_mentions(project: Project, snapshot: Snapshot) -> Mentions:
    """Only the files that differ from those of the last snapshot asked for are read."""
    arrays = project.cache.load_arrays(KIND, _content_key(snapshot.blobs))
    if arrays is None:
        hashes = _unchanged_files(snapshot, project.cache.load_arrays(KIND))
        hashes.update(_read_files(snapshot, sorted(snapshot.blobs.keys() - hashes.keys())))
        # What a partial clone lacks is left out of the key too, so that it is tried again.
        blobs = {path: snapshot.blobs[path] for path in sorted(hashes)}
        arrays = _tabulate(blobs, hashes)
        project.cache.save_arrays(KIND, _content_key(blobs), arrays)
    return Mentions(arrays)


def _content_key(blobs: dict[str, str]) -> str:
    paths = sorted(blobs)
    return digest(*paths, *map(blobs.__getitem__, paths))


def _unchanged_files(snapshot: Snapshot, earlier_arrays: Arrays | None) -> dict[str, np.ndarray]:
    if earlier_arrays is None:
        return {}
    earlier = Mentions(earlier_arrays)
    hashes = {}
    for number, path in enumerate(earlier.paths):
        if snapshot.blobs.get(path) == earlier.blobs[number]:
            hashes[path] = earlier.hashes_in(number)
    return hashes


def _read_files(snapshot: Snapshot, paths: list[str]) -> Iterator[tuple[str, np.ndarray]]:
    to_read = []
    for path in paths:
        if path.lower().endswith(BINARY_SUFFIXES):
            yield path, np.zeros(0, np.uint32)
        else:
            to_read.append(path)
    for batch in batches(to_read, FILES_PER_READ):
        for path, content in snapshot.read_many(batch).items():
            words = _distinct_words(text_of(path, content))
            yield path, np.fromiter(map(zlib.crc32, words), np.uint32)  # which is what `hashed` gives


def text_of(path: str, content: bytes | None) -> str:
    """Empty for a file that is binary or huge."""
    if content is None or (len(content) > LARGEST_OTHER_FILE and not language_of(path)):
        return ""
    try:
        return decode(content).text
    except Unreadable:
        return ""


def _distinct_words(text: str) -> set[bytes]:
    """What `WORD` finds, in UTF-8, and four times as fast."""
    words = set(text.encode(errors="replace").translate(_SEPARATORS_TO_SPACES).split())
    if not text.isascii():  # such characters as curly quotes and dashes part words too
        mixed = {word for word in words if not word.isascii()}
        words -= mixed
        words.update(map(str.encode, WORD.findall(b" ".join(mixed).decode())))
    return words


def _tabulate(blobs: dict[str, str], hashes: dict[str, np.ndarray]) -> Arrays:
    listing = "".join(f"{path}\0{blob}\0" for path, blob in blobs.items())
    by_file = [hashes[path] for path in blobs]
    return {
        "files": np.frombuffer(listing.encode(errors="surrogateescape"), np.uint8),
        "sizes": np.fromiter(map(len, by_file), np.int32),
        "hashes": np.concatenate([np.zeros(0, np.uint32), *by_file]),
    }
