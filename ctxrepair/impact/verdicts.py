"""Deciding which suspects deserve a warning."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ctxrepair.forest import Forest, load_model, sigmoid
from ctxrepair.impact.changes import Edit
from ctxrepair.impact.contracts import breaches
from ctxrepair.impact.reading import Reading
from ctxrepair.impact.suspects import Investigator, Suspect
from ctxrepair.packaged import packaged

MOST_WARNINGS = 3
# Beyond this a commit is a sweep or an import, whose author will not be helped by three names.
MOST_MODIFIED = 20
MOST_EDITS = 100
BREACH_SCORE = 0.99

# A plain leftover copy warns whatever the model thinks, as in a repository too small for its statistics.
COPY_LIKENESS = 0.7
COPY_CONTEXT = 6  # tokens
COPY_MOST_TWINS = 2
COPY_MOST_MODIFIED = 3
# So does a habit this strong.
HABIT_COMMITS = 4
HABIT_SHARE = 0.8


@dataclass(frozen=True)
class CheckModel:
    forest: Forest
    thresholds: dict[str, float]  # by sensitivity

    def scores(self, suspects: Sequence[Suspect]) -> np.ndarray:
        names = self.forest.names.tolist()
        matrix = np.array([[each.features[name] for name in names] for each in suspects]).reshape(
            -1, len(names)
        )
        scores = np.minimum(sigmoid(self.forest.score_matrix(matrix)), BREACH_SCORE - 0.01)
        plain = np.array([is_plain(each.features) for each in suspects], bool)
        return np.asarray(np.where(plain, np.maximum(scores, self.thresholds["normal"]), scores))


@dataclass(frozen=True)
class Verdict:
    """Either a breach of contract or a suspect."""

    method: int
    target: int
    score: float
    breach: str = ""
    suspect: Suspect | None = None


def load_check_model(chosen: str | None) -> CheckModel:
    about, arrays = load_model(Path(chosen) if chosen else packaged("trained/check.npz"), "check")
    return CheckModel(Forest.from_arrays(arrays, "judge"), about["thresholds"])


def is_plain(features: dict[str, float]) -> bool:
    copy = (
        features["twin_fit"] == 1
        and features["twin_likeness"] >= COPY_LIKENESS
        and features["twin_context"] >= COPY_CONTEXT
        and features["twins_left"] <= COPY_MOST_TWINS
        and features["modified"] <= COPY_MOST_MODIFIED
        and not features["edit_in_header"]
    )
    together = features["together"]
    overload = features["same_name"] and features["same_file"]  # history does not tell those apart
    habit = together >= max(HABIT_COMMITS, HABIT_SHARE * features["target_changes"]) and not overload
    return bool(copy or habit)


def is_bulk(edits: Sequence[Edit]) -> bool:
    return len(edits) > MOST_EDITS or sum(edit.modifies for edit in edits) > MOST_MODIFIED


def broken_contracts(investigator: Investigator, edits: Sequence[Edit], changed: set[int]) -> list[Verdict]:
    index, found = investigator.index, []
    for edit in edits:
        if edit.old:
            target = investigator.number_of(edit)
            for method, breach in breaches(index, target, Reading(edit.old, edit.new), edits, changed):
                if index.shown[method] and method not in changed:
                    found.append(Verdict(method, target, BREACH_SCORE, breach))
    return found


def judge(investigator: Investigator, model: CheckModel, edits: Sequence[Edit]) -> list[Verdict]:
    """Every doubt about a change, the gravest first. A method may come up once for each target."""
    if is_bulk(edits):
        return []
    changed = {investigator.number_of(edit) for edit in edits if edit.old}
    suspects = investigator.suspects(edits, changed)
    verdicts = broken_contracts(investigator, edits, changed) + [
        Verdict(each.method, each.study.target, float(score), suspect=each)
        for each, score in zip(suspects, model.scores(suspects), strict=True)
    ]
    return sorted(verdicts, key=lambda verdict: -verdict.score)


def worth_saying(verdicts: Sequence[Verdict], threshold: float) -> list[Verdict]:
    first: dict[int, Verdict] = {}
    for verdict in verdicts:
        if verdict.score >= threshold:
            first.setdefault(verdict.method, verdict)
    return list(first.values())[:MOST_WARNINGS]
