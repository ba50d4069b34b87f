"""How each file relates to one file with targets: by its name, by the words it holds, and by history.

Every feature here is 0 for a file that has nothing to do with the targets, and grows with the evidence.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ctxrepair.impact.lists.catalog import FileCatalog, plain_names
from ctxrepair.impact.lists.target_file import TargetFile, stem_of
from ctxrepair.index.past_edits import line_hashes, past_edits
from ctxrepair.store.arrays import Arrays, hashed, join, owners_of
from ctxrepair.syntax.words import words

MOST_NAME_PARTS = 30  # that are looked for in the files' names; each costs a pass over them
SHORTEST_NAME_PART = 3  # letters; shorter ones are inside too many other words
HALF_LIVES = {"recent": 30, "lasting": 300}  # commits, after which one counts half


class FileEvidence:
    """Whatever the tests and the other files have in common is found once."""

    def __init__(self, catalog: FileCatalog, target: TargetFile) -> None:
        self.catalog = catalog
        self.target = target
        self._groups = {
            "names": target.names,
            "owners": target.owners,
            "words": target.words,
            "removed": target.removed,
            "nearby": target.nearby,
            "parts": _as_prose(target.words | target.names),
        }
        self.words = sorted(frozenset().union(*self._groups.values()))
        self.holders, self._times = catalog.mentions.holders_and_times(self.words)
        self.file_counts = np.bincount(self.holders.word, minlength=len(self.words))

    def features(self, files: np.ndarray) -> Arrays:
        """One value for each of some files, among which the rarity of words is judged."""
        features = self._from_names(files) | self._from_words(files)
        for name, values in self._of_all_files.items():
            features[name] = values[files]
        return features

    @cached_property
    def commits(self) -> np.ndarray:
        """For each commit of the history, whether it changed the targets' file."""
        return self.catalog.history.commits_changing([self.target.path])

    @cached_property
    def files_naming_target(self) -> set[int]:
        """For a target that is not code, those with the words of its name. Their text must confirm it."""
        if self.target.language:
            return set()
        mentions = self.catalog.mentions
        return {
            mentions.file_numbers[path] for path in mentions.files_with(self.target.path.rpartition("/")[2])
        }

    @cached_property
    def _of_all_files(self) -> Arrays:
        catalog = self.catalog
        folder = self.target.path.rpartition("/")[0]
        neighbours = [path for path in catalog.history.paths if path.rpartition("/")[0] == folder]
        features = self._from_history("file", self.commits)
        features |= self._from_history("folder", catalog.history.commits_changing(neighbours))
        features |= self._from_past_edits()
        features["alike"] = catalog.mentions.likeness(self.target.path)
        features["alike_for_size"] = features["alike"] / np.sqrt(catalog.mentions.sizes + 1)
        return features

    def _from_names(self, files: np.ndarray) -> Arrays:
        catalog, path = self.catalog, self.target.path
        folder, _, file_name = path.rpartition("/")
        extension = file_name.rpartition(".")[2]
        own_names = set(plain_names([file_name, stem_of(path)])) - {""}
        names, paths = [], []
        same_name, same_folder, same_extension = [], [], []
        for file in files.tolist():
            names.append(catalog.plain_names[file])
            paths.append(catalog.lowercase_paths[file])
            same_name.append(names[-1] in own_names)
            same_folder.append(catalog.paths[file].rpartition("/")[0] == folder)
            same_extension.append(paths[-1].endswith(extension))

        name_share, name_cover = _parts_in(names, _parts_of([stem_of(path)]))
        target_share, target_cover = _parts_in(
            names, _parts_of(sorted(self.target.names | self.target.owners))
        )
        path_share, _ = _parts_in(paths, _parts_of(path.rpartition(".")[0].split("/")))
        return {
            "same_name": np.array(same_name),
            "name_share": name_share,
            "name_cover": name_cover,
            "target_share": target_share,
            "target_cover": target_cover,
            "path_share": path_share,
            "same_folder": np.array(same_folder),
            "same_extension": np.array(same_extension),
        }

    def _from_words(self, files: np.ndarray) -> Arrays:
        size = len(self.catalog.paths)
        is_wanted = np.zeros(size, bool)
        is_wanted[files] = True
        rows = is_wanted[self.holders.file]
        word, file = self.holders.word[rows], self.holders.file[rows]
        counts = np.bincount(word, minlength=len(self.words))
        times = self._times[rows].astype(float)
        share_of_uses = times / np.bincount(word, times)[word]
        rarity = _rarity(counts, len(files)) * _rarity(self.file_counts, size) * (counts > 0)

        features = {}
        for name, group in self._groups.items():
            is_member = np.fromiter(map(group.__contains__, self.words), bool)
            weights = rarity * is_member
            held = np.bincount(file, weights[word], size)[files]
            features[f"{name}_share"] = held / max(weights.sum(), 1e-9)
            features[f"{name}_uses"] = np.bincount(file, weights[word] * share_of_uses, size)[files]
            if name == "words":  # a large file holds many by chance
                features["words_for_size"] = held / np.sqrt(self.catalog.mentions.sizes[files] + 1)
        return features

    def _from_history(self, prefix: str, is_chosen: np.ndarray) -> Arrays:
        """How often each file was in some chosen commits."""
        catalog = self.catalog
        commit, size = catalog.history.changes.commit, len(catalog.paths) + 1
        rows = is_chosen[commit]
        file, age = catalog.file_of_change[rows], commit[rows]
        others_in_commit = np.maximum(np.bincount(age)[age] - 1, 1)
        together = np.bincount(file, minlength=size)
        features = {
            f"{prefix}_share": together / (is_chosen.sum() + 1),
            f"{prefix}_share_back": together / (np.bincount(catalog.file_of_change, minlength=size) + 1),
        }
        for name, half_life in HALF_LIVES.items():
            freshness = 0.5 ** (age / half_life)
            features[f"{prefix}_{name}"] = np.bincount(file, freshness / others_in_commit, size)
        return features

    def _from_past_edits(self) -> Arrays:
        """How often each file was in the commits that wrote these lines, or lines with these words."""
        catalog, target = self.catalog, self.target
        edits = past_edits(catalog.history, target.path)
        commits = np.array([edit.commit for edit in edits], np.intp)
        words = np.fromiter(map(hashed, target.words | target.nearby | target.names), np.uint32)
        likeness_of_edits = {
            "same_lines": _votes([edit.lines for edit in edits], line_hashes(target.lines)),
            "same_words": _votes([edit.words for edit in edits], words),
        }
        commit = catalog.history.changes.commit
        others_in_commit = np.maximum(np.bincount(commit) - 1, 1)
        features = {}
        for name, likeness in likeness_of_edits.items():
            weights = np.bincount(commits, likeness, len(catalog.history)) / np.sqrt(others_in_commit)
            features[name] = np.bincount(catalog.file_of_change, weights[commit], len(catalog.paths))
        return features


def _as_prose(names: frozenset[str]) -> frozenset[str]:
    """The words of `maxSize` are how a test's description or a manual speaks of it."""
    parts: set[str] = set()
    for name in names:
        parts.update(words(name))
    return frozenset(parts - names)


def _votes(edits: list[np.ndarray], wanted: np.ndarray) -> np.ndarray:
    """Each wanted hash has one vote, which the edits that hold it share. Large edits hold more."""
    sizes = np.fromiter(map(len, edits), np.intp)
    row, which = join(np.concatenate([wanted[:0], *edits]), wanted)
    votes = np.bincount(owners_of(sizes)[row], 1 / np.bincount(which)[which], len(edits))
    return np.asarray(votes / np.sqrt(sizes + 10))


def _parts_of(names: Iterable[str]) -> list[str]:
    parts: dict[str, None] = {}
    for name in names:
        for part in words(name):
            if len(part) >= SHORTEST_NAME_PART:
                parts[part] = None
    return list(parts)[:MOST_NAME_PARTS]


def _parts_in(texts: list[str], parts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each text, the share of the parts that it holds, by rarity, and how much of it they cover."""
    held = np.zeros(len(texts))
    covered = np.zeros(len(texts))
    total = 1e-9
    all_texts = "\n".join(texts)
    for part in parts:
        singular = part.removesuffix("s")
        if singular not in all_texts:
            total += 1
            continue
        holds = np.array([singular in text for text in texts], bool)
        rarity = float(_rarity(holds.sum(), len(texts)))
        total += rarity
        held += holds * rarity
        covered += holds * len(part)
    lengths = np.fromiter(map(len, texts), float, len(texts))
    return held / total, np.minimum(covered / np.maximum(lengths, 1), 1)


def _rarity(counts: np.ndarray, total: int) -> np.ndarray:
    """The inverse document frequency, scaled to lie between 0 and 1 in a project of any size."""
    return np.asarray(np.log((total + 1) / (counts + 0.5)) / np.log(2 * total + 2))
