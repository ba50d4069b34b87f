"""Deciding which suspects deserve a warning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ctxrepair.check.breakages import breakages_of
from ctxrepair.check.suspects import Suspect, SuspectFinder
from ctxrepair.check.token_diff import TokenDiff
from ctxrepair.index.changes import Edit
from ctxrepair.packaged import packaged
from ctxrepair.store.forest import Forest, load_model, sigmoid

MOST_WARNINGS = 3
# Beyond this a commit is a sweep or an import, whose author will not be helped by three names.
MOST_MODIFIED = 20
MOST_EDITS = 100
BREAKAGE_SCORE = 0.99

# The model has never seen a project this small, where every name is rare and every method a neighbour.
TINY_PROJECT = 50  # methods


@dataclass(frozen=True)
class FixedRules:
    """What warns whatever the model thinks: a leftover copy, or a strong habit of changing together."""

    likeness: float
    context: int  # tokens that agree around the edit
    most_twins: int
    most_modified: int
    commits: int
    share_of_commits: float

    def holds(self, features: Mapping[str, Any]) -> Any:
        """Of one suspect's features, or of arrays of them."""
        copy = (
            (features["twin_fit"] == 1)
            & (features["twin_likeness"] >= self.likeness)
            & (features["twin_context"] >= self.context)
            & (features["twins_left"] <= self.most_twins)
            & (features["modified"] <= self.most_modified)
            & (features["edit_in_header"] == 0)
        )
        habit = features["together"] >= np.maximum(
            self.commits, self.share_of_commits * features["target_changes"]
        )
        overload = features["same_name"] * features["same_file"]  # history does not tell those apart
        return copy | (habit & (overload == 0))


# In a real project, looser rules use up the false alarms that the model would spend better.
FIXED_RULES = FixedRules(
    likeness=0.75, context=8, most_twins=1, most_modified=3, commits=6, share_of_commits=1
)
FIXED_RULES_IF_TINY = FixedRules(
    likeness=0.5, context=5, most_twins=5, most_modified=5, commits=3, share_of_commits=0.8
)


@dataclass(frozen=True)
class CheckModel:
    forest: Forest
    thresholds: dict[str, float]  # by sensitivity

    def scores(self, suspects: Sequence[Suspect], tiny: bool) -> np.ndarray:
        if not suspects:
            return np.zeros(0)
        names = suspects[0].features
        features = {name: np.array([each.features[name] for each in suspects], float) for name in names}
        scores = np.minimum(sigmoid(self.forest.score(features)), BREAKAGE_SCORE - 0.01)
        plain, normal = (
            (FIXED_RULES_IF_TINY if tiny else FIXED_RULES).holds(features),
            self.thresholds["normal"],
        )
        trusted = np.minimum(scores, normal - 0.01) if tiny else scores
        return np.asarray(np.where(plain, np.maximum(scores, normal), trusted))


@dataclass(frozen=True)
class Finding:
    """Either a breach of contract or a suspect."""

    method: int
    target: int
    score: float
    breach: str = ""
    suspect: Suspect | None = None


def load_check_model(chosen: str | None) -> CheckModel:
    about, arrays = load_model(Path(chosen) if chosen else packaged("trained/check.npz"), "check")
    return CheckModel(Forest.from_arrays(arrays, "judge"), about["thresholds"])


def is_bulk(edits: Sequence[Edit]) -> bool:
    return len(edits) > MOST_EDITS or sum(edit.modifies for edit in edits) > MOST_MODIFIED


def find_breakages(investigator: SuspectFinder, edits: Sequence[Edit], changed: set[int]) -> list[Finding]:
    index, found = investigator.index, []
    for edit in edits:
        if edit.old:
            target = investigator.number_of(edit)
            for method, breach in breakages_of(index, target, TokenDiff(edit.old, edit.new), edits, changed):
                if index.shown[method] and method not in changed:
                    found.append(Finding(method, target, BREAKAGE_SCORE, breach))
    return found


def judge(investigator: SuspectFinder, model: CheckModel, edits: Sequence[Edit]) -> list[Finding]:
    """Every doubt about a change, the gravest first. A method may come up once for each target."""
    if is_bulk(edits):
        return []
    changed = {investigator.number_of(edit) for edit in edits if edit.old}
    suspects = investigator.suspects(edits, changed)
    scores = model.scores(suspects, tiny=len(investigator.index) < TINY_PROJECT)
    verdicts = find_breakages(investigator, edits, changed) + [
        Finding(each.method, each.study.target, float(score), suspect=each)
        for each, score in zip(suspects, scores, strict=True)
    ]
    return sorted(verdicts, key=lambda verdict: -verdict.score)


def worth_saying(verdicts: Sequence[Finding], threshold: float) -> list[Finding]:
    first: dict[int, Finding] = {}
    for verdict in verdicts:
        if verdict.score >= threshold:
            first.setdefault(verdict.method, verdict)
    return list(first.values())[:MOST_WARNINGS]
