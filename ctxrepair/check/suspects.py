"""The methods that a change may have left out, each with the features that the check's model weighs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ctxrepair.check.token_diff import LookAlike, TokenDiff, align
from ctxrepair.impact.features.extractor import Evidence
from ctxrepair.impact.ranker import LearnedRanker
from ctxrepair.index.changes import Edit, locate
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.store.arrays import best_first

LIKELIEST = 16  # of a target's candidates: enough to leave some when the change covers many
WITH_TRACES = 4  # those that have most of the edited code
ALIGNED = 4
SUSPECTS_PER_TARGET = 4

# What is taken over from the evidence of `impact`.
EVIDENCE = (
    "words", "phrases", "title", "fields", "propagated", "rare_phrases", "rare_names", "phrases_rank",
    "phrases_of_target", "phrases_of_candidate", "called", "calls", "calls_virtually", "calls_name",
    "overrides", "overridden", "sibling", "same_name", "same_file", "same_signature", "methods_apart",
    "together", "together_share", "together_weight", "target_changes", "churn", "age", "file_share",
    "tokens", "target_tokens", "size_ratio", "fan_in", "target_fan_in", "target_fan_out", "constructor",
    "target_constructor", "target_hidden", "class_size", "writes_its_reads",
)  # fmt: skip


@dataclass(frozen=True)
class EditAnalysis:
    """One edit and the methods near it. Nothing here depends on the rest of the change."""

    target: int
    reading: TokenDiff
    evidence: Evidence
    chances: dict[int, float]  # the likeliest first
    features: dict[int, dict[str, float]]
    twins: dict[int, LookAlike]


@dataclass(frozen=True)
class Suspect:
    method: int
    study: EditAnalysis
    features: dict[str, float]


class SuspectFinder:
    """Works in the index from before the change: the untouched methods are the same there."""

    def __init__(self, ranker: LearnedRanker) -> None:
        self.ranker, self.index = ranker, ranker.gatherer.index
        self.excerpts = Excerpts(self.index)
        self._studies: dict[Edit, EditAnalysis] = {}

    def number_of(self, edit: Edit) -> int:
        assert edit.old
        return locate(self.index, edit.old_path, edit.old)

    def study(self, edit: Edit) -> EditAnalysis:
        if edit not in self._studies:
            assert edit.old
            self._studies[edit] = self._study(self.number_of(edit), TokenDiff(edit.old, edit.new))
        return self._studies[edit]

    def suspects(self, edits: Sequence[Edit], changed: set[int]) -> list[Suspect]:
        """For each modified method, the few untouched ones that are most likely to go with it."""
        studies = [self.study(edit) for edit in edits if edit.modifies]
        of_change = {
            "modified": len(studies),
            "added": sum(not edit.old for edit in edits),
            "deleted": sum(not edit.new for edit in edits),
            "files": len({edit.path for edit in edits}),
        }
        return [
            Suspect(
                method,
                study,
                study.features[method] | of_change | _among_others(method, study, studies, changed),
            )
            for study in studies
            if not study.reading.only_renames
            for method in _untouched(study, changed)
        ]

    def _study(self, target: int, reading: TokenDiff) -> EditAnalysis:
        ranking = self.ranker.rank(target)
        evidence = ranking.evidence
        assert evidence
        candidates, traces = evidence.candidates, reading.traces(self.index)
        chances = ranking.scores[candidates]
        resemblance = (traces["removed_share"] + traces["context_share"])[candidates] + evidence.features[
            "phrases"
        ]
        rows = np.union1d(best_first(chances, LIKELIEST), best_first(resemblance, WITH_TRACES))
        rows = rows[np.argsort(-chances[rows], kind="stable")]

        alike = [row for row in best_first(resemblance, ALIGNED) if evidence.features["phrases"][row] > 0.05]
        self.excerpts.prepare(candidates[alike])
        twins = {method: align(reading, self.excerpts.text(method)) for method in candidates[alike].tolist()}

        of_edit = reading.traits() | {
            f"{name}_holders": int(np.sum(traces[f"{name}_share"] > 0.9))
            for name in ("removed", "added", "context")
        }
        features = {
            method: of_edit
            | {name: evidence.features[name][row] for name in EVIDENCE}
            | {name: values[method] for name, values in traces.items()}
            | _twin_features(twins.get(method))
            | {"chance": chances[row]}
            for row, method in zip(rows, candidates[rows].tolist(), strict=True)
        }
        return EditAnalysis(
            target, reading, evidence, {m: each["chance"] for m, each in features.items()}, features, twins
        )


def _twin_features(twin: LookAlike | None) -> dict[str, float]:
    values = (twin.likeness, twin.fit, twin.context) if twin else (0, 0, 0)
    return dict(zip(("twin_likeness", "twin_fit", "twin_context"), values, strict=True))


def _untouched(study: EditAnalysis, changed: set[int]) -> list[int]:
    likeliest = [method for method in study.chances if method not in changed][:SUSPECTS_PER_TARGET]
    twins = [method for method, twin in study.twins.items() if method not in changed and twin.places]
    return list(dict.fromkeys(likeliest + twins))


def _among_others(
    method: int, study: EditAnalysis, studies: list[EditAnalysis], changed: set[int]
) -> dict[str, float]:
    """The odd one out is suspect; one of many that were all left alone is not."""
    rivals = [each for each in study.chances if each not in changed and each != method]
    chance, taken = study.chances[method], [each for each in study.chances if each in changed]
    fitting = [each for each, twin in study.twins.items() if twin.fit == 1]
    pulls = sorted((each.chances.get(method, 0) for each in studies), reverse=True)
    traces = [each.features[method] for each in studies if method in each.features]
    return {
        "rivals_ahead": sum(study.chances[each] > chance for each in rivals),
        "lead": chance - max((study.chances[each] for each in rivals), default=0),
        "lead_in_removed": study.features[method]["removed_share"]
        - max((study.features[each]["removed_share"] for each in rivals), default=0),
        "chance_left": sum(study.chances[each] for each in rivals),
        "chance_taken": sum(study.chances[each] for each in taken),
        "taken_behind": sum(study.chances[each] <= chance for each in taken),
        "twins_left": sum(each not in changed for each in fitting),
        "twins_taken": sum(each in changed for each in fitting),
        "pull": sum(pulls),
        "second_pull": sum(pulls[1:2]),
        "mean_pull": sum(pulls) / len(pulls),
        "targets_fitting": sum(each["twin_fit"] for each in traces),
        "targets_calling": sum(each["called"] + each["calls"] for each in traces),
        "dropped_names_in_all": sum(each["dropped_names_scarcity"] for each in traces),
    }
