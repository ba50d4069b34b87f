"""The trained part of the engine, and its file."""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.fix.members.edits.generators.rules import Rulebook
from ctxrepair.fix.members.edits.ranking.counts import Counts
from ctxrepair.packaged import packaged
from ctxrepair.store.forest import Forest, load_model, save_model
from ctxrepair.syntax.languages import language_named

KIND = "edits"
_TABLES = ("edits", "code", "shapes")


@dataclass(frozen=True)
class LanguageStatistics:
    """What other projects' changes taught about one language."""

    edits: Counts
    code: Counts
    shapes: Counts
    rules: Rulebook


@dataclass(frozen=True)
class EditsModel:
    experience: dict[str, LanguageStatistics]  # by language
    sieve: Forest  # picks a shortlist from thousands of candidates
    ranker: Forest  # orders the shortlist
    calibration: np.ndarray  # see `ranking.chances`
    sources: dict[str, str]  # repository -> commit

    def experience_of(self, language: str) -> LanguageStatistics:
        """A language that was not trained on borrows from Java, the nearest kin of the others."""
        if language in self.experience:
            return self.experience[language]
        kin = self.experience.get("java") or next(iter(self.experience.values()))
        return replace(kin, rules=kin.rules.without_foreign_words(language_named(language).keywords))

    def save(self, path: Path) -> None:
        arrays = self.sieve.to_arrays("sieve") | self.ranker.to_arrays("ranker")
        for language, experience in self.experience.items():
            for name in _TABLES:
                table: Counts = getattr(experience, name)
                # The steps between sorted keys compress better than the keys.
                arrays[f"{language}.{name}.steps"] = np.diff(table.keys, prepend=np.uint32(0))
                arrays[f"{language}.{name}.counts"] = table.counts
            arrays[f"{language}.rules"] = np.frombuffer(json.dumps(experience.rules.rules).encode(), np.uint8)
        about = {"languages": [*self.experience], "calibration": self.calibration.tolist()}
        save_model(path, KIND, about | {"sources": self.sources}, arrays)


@cache
def load_edits_model(chosen: str | None = None) -> EditsModel:
    path = Path(chosen) if chosen else packaged("trained/edits.npz")
    about, arrays = load_model(path, KIND)
    try:
        return EditsModel(
            {language: _experience(arrays, language) for language in about["languages"]},
            Forest.from_arrays(arrays, "sieve"),
            Forest.from_arrays(arrays, "ranker"),
            np.array(about["calibration"]),
            about["sources"],
        )
    except (KeyError, ValueError):
        raise CtxError(f"{path} is incomplete; make it again with `git ctx train edits`") from None


def _experience(arrays: dict[str, Any], language: str) -> LanguageStatistics:
    edits, code, shapes = (
        Counts(
            np.cumsum(arrays[f"{language}.{name}.steps"], dtype=np.uint32),
            arrays[f"{language}.{name}.counts"],
        )
        for name in _TABLES
    )
    listed = json.loads(arrays[f"{language}.rules"].tobytes())
    return LanguageStatistics(
        edits, code, shapes, Rulebook([(tuple(old), tuple(new), seen) for old, new, seen in listed])
    )
