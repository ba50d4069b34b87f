"""The trained part of the engine, and its file."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.fix.members.edits.generators.rules import Rule, Rulebook
from ctxrepair.fix.members.edits.ranking.counts import Counts
from ctxrepair.packaged import packaged
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.forest import FORMAT_WITH_RERANKER, Forest, load_model, save_model
from ctxrepair.store.network import Network
from ctxrepair.syntax.languages import language_named

KIND = "edits"
LENDING_LANGUAGE = "java"  # the nearest kin of most languages that a model was not trained on
# These hold the code of another language, whose statistics they share.
VARIANTS = {"tsx": "typescript", "vue": "typescript", "svelte": "typescript", "notebook": "python"}


@dataclass(frozen=True)
class LanguageStatistics:
    """What other projects' changes taught about one language."""

    edits: Counts  # of edits under each of `EDIT_KEYS`, and of their tokens under those of `token_keys.py`
    code: Counts  # of n-grams of tokens in fixed code
    shapes: Counts  # of the same n-grams, with each token reduced to its `shape`
    packed_rules: bytes  # JSON, which takes too long to read for languages that a query does not need
    anywhere: Counts  # of the edits of fixes in any language; a file holds them once

    @cached_property
    def rules(self) -> Rulebook:
        stored = json.loads(self.packed_rules)
        return Rulebook([Rule(tuple(pattern), tuple(result), seen) for pattern, result, seen in stored])

    def to_arrays(self, language: str) -> Arrays:
        return {
            **self.edits.to_arrays(f"{language}.edits"),
            **self.code.to_arrays(f"{language}.code"),
            **self.shapes.to_arrays(f"{language}.shapes"),
            f"{language}.rules": np.frombuffer(self.packed_rules, np.uint8),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str, anywhere: Counts) -> "LanguageStatistics":
        return cls(
            edits=Counts.from_arrays(arrays, f"{language}.edits"),
            code=Counts.from_arrays(arrays, f"{language}.code"),
            shapes=Counts.from_arrays(arrays, f"{language}.shapes"),
            packed_rules=arrays[f"{language}.rules"].tobytes(),
            anywhere=anywhere,
        )


def pack_rules(rulebook: Rulebook) -> bytes:
    return json.dumps(rulebook.rules, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


@dataclass(frozen=True)
class Ranker:
    """Trees and a network err in different ways, so their mean is better than either."""

    trees: Forest
    network: Network | None  # the first format has none

    def score(self, features: Arrays) -> np.ndarray:
        if self.network is None:
            return self.trees.score(features)
        return np.asarray((self.trees.score(features) + self.network.score(features)) / 2)


@dataclass(frozen=True)
class EditsModel:
    statistics: dict[str, LanguageStatistics]  # by language
    sieve: Forest  # picks a shortlist from all the candidates
    ranker: Ranker  # orders the shortlist
    calibration: np.ndarray  # turns the ranker's scores into chances; see `ranking/chances.py`
    sources: dict[str, str]  # "owner/name" -> commit
    options: dict[str, int | None]  # of `git ctx train edits`; empty where the file does not record them
    _borrowed: dict[str, LanguageStatistics] = field(default_factory=dict, init=False, repr=False)

    def statistics_for(self, language: str) -> LanguageStatistics:
        """A language that was not trained on borrows another's, without the rules that name its libraries."""
        for name in (language, VARIANTS.get(language)):
            if name in self.statistics:
                return self.statistics[name]
        if language not in self._borrowed:
            lender = self.statistics.get(LENDING_LANGUAGE) or next(iter(self.statistics.values()))
            rules = lender.rules.without_foreign_words(language_named(language).keywords)
            self._borrowed[language] = replace(lender, packed_rules=pack_rules(rules))
        return self._borrowed[language]

    def save(self, path: Path) -> None:
        arrays = self.sieve.to_arrays("sieve") | self.ranker.trees.to_arrays("ranker")
        if self.ranker.network:
            arrays |= self.ranker.network.to_arrays("network")
        for language, statistics in self.statistics.items():
            arrays |= statistics.to_arrays(language) | statistics.anywhere.to_arrays("anywhere")
        about = {
            "languages": list(self.statistics),
            "calibration": self.calibration.tolist(),
            "sources": self.sources,
            "options": self.options,
        }
        save_model(path, KIND, about, arrays, FORMAT_WITH_RERANKER)


def load_edits_model(chosen: str | None = None) -> EditsModel:
    """The model at a path, or the shipped one. It is read again only when its file has changed."""
    path = Path(chosen) if chosen else packaged("trained/edits.npz")
    return _read_model(path, _file_version(path))


def _file_version(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()  # reading it will say what is wrong
    return status.st_ino, status.st_mtime_ns, status.st_size


@lru_cache(maxsize=4)
def _read_model(path: Path, _version: tuple[int, ...]) -> EditsModel:
    about, arrays = load_model(path, KIND)
    try:
        network = Network.from_arrays(arrays, "network") if "network.names" in arrays else None
        anywhere = Counts.from_arrays(arrays, "anywhere") if "anywhere.steps" in arrays else Counts.empty()
        statistics = {}
        for language in about["languages"]:
            statistics[language] = LanguageStatistics.from_arrays(arrays, language, anywhere)
        return EditsModel(
            statistics=statistics,
            sieve=Forest.from_arrays(arrays, "sieve"),
            ranker=Ranker(Forest.from_arrays(arrays, "ranker"), network),
            calibration=np.array(about["calibration"]),
            sources=about["sources"],
            options=about.get("options", {}),
        )
    except (KeyError, ValueError):
        raise CtxError(f"{path} is incomplete; make it again with `git ctx train edits`") from None
