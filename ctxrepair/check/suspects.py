"""The methods that a change may have left out, each with the features that the check's model weighs.

Trained models find their features by name, so a name and its meaning never change. In these names "twin" is a
look-alike, and "chance" and "pull" are probabilities from `impact`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ctxrepair.check.analysis import EditAnalysis
from ctxrepair.check.token_diff import TokenDiff
from ctxrepair.check.whole_change import WholeChange
from ctxrepair.impact.learned import LearnedRanker
from ctxrepair.impact.model import ImpactModel
from ctxrepair.index.changes import Edit, locate
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.index.history import History
from ctxrepair.index.index import Index

SUSPECTS_PER_EDIT = 4  # beside the look-alikes; a choice, one more than the warnings that are ever shown
SUSPECTS_IN_OTHER_FILES = 2  # more for each edit, from the files that the change leaves alone
BOUND_SUSPECTS = 3  # and more that depend on what the edit changed


class Suspect(NamedTuple):
    method: int
    edit: Edit  # that it may have to follow
    analysis: EditAnalysis  # of that edit
    features: dict[str, float]


class SuspectFinder:
    """Works in the index from before the change: the untouched methods are the same there."""

    def __init__(self, index: Index, history: History, impact_model: ImpactModel) -> None:
        self.index = index
        self.history = history
        self.excerpts = Excerpts(index)
        # The hook is short of time, and the check's own model is its second look.
        self._ranker = LearnedRanker(index, history, replace(impact_model, reranker=None))
        self._analyses: dict[Edit, EditAnalysis] = {}

    def number_of(self, edit: Edit) -> int:
        """The number in the index of the method that an edit modifies or removes."""
        assert edit.old
        return locate(self.index, edit.old_path, edit.old)

    def suspects(self, edits: Sequence[Edit], changed: set[int]) -> list[Suspect]:
        """For each modified method, the few that are most likely to go with it and are not in `changed`."""
        modifications = [edit for edit in edits if edit.modifies]
        analyses = [self._analyse(edit) for edit in modifications]
        of_change = _change_features(edits)
        whole = WholeChange(self.index, edits, changed, analyses)
        old_names = {edit.old.method.name for edit in edits if edit.old}
        new_names = {edit.new.method.name for edit in edits if edit.new}
        suspects = []
        for edit, analysis in zip(modifications, analyses, strict=True):
            # A caller that keeps the old name is broken, and `breakages` tells of it.
            if analysis.diff.only_renames or analysis.diff.only_follows(
                old_names - new_names, new_names - old_names
            ):
                continue
            of_edit = of_change | whole.edit_features(analysis)
            for method in _likeliest_untouched(analysis, changed, whole):
                features = analysis.features[method] | of_edit | whole.suspect_features(method)
                features |= _rival_features(method, analysis, changed)
                features |= _all_edits_features(method, analyses)
                suspects.append(Suspect(method, edit, analysis, features))
        return suspects

    def _analyse(self, edit: Edit) -> EditAnalysis:
        if edit not in self._analyses:
            assert edit.old
            ranking = self._ranker.rank(self.number_of(edit))
            self._analyses[edit] = EditAnalysis(TokenDiff(edit.old, edit.new), ranking, self.excerpts)
        return self._analyses[edit]


def _likeliest_untouched(analysis: EditAnalysis, changed: set[int], whole: WholeChange) -> list[int]:
    """The top of the ranking, here and in other files; what is bound to the edit; what some of it fits."""
    untouched = [method for method in analysis.probabilities if method not in changed]
    in_other_files = [method for method in analysis.elsewhere if not whole.touches_file_of(method)]
    bound = [method for method in analysis.bound if method not in changed]
    methods = (
        untouched[:SUSPECTS_PER_EDIT] + in_other_files[:SUSPECTS_IN_OTHER_FILES] + bound[:BOUND_SUSPECTS]
    )
    for method, look_alike in analysis.look_alikes.items():
        if look_alike.fits and method not in changed:
            methods.append(method)
    return list(dict.fromkeys(methods))


def _change_features(edits: Sequence[Edit]) -> dict[str, float]:
    counts: dict[str, float] = {"modified": 0, "added": 0, "deleted": 0}
    paths = set()
    for edit in edits:
        paths.add(edit.path)
        if edit.modifies:
            counts["modified"] += 1
        elif edit.new:
            counts["added"] += 1
        else:
            counts["deleted"] += 1
    return counts | {"files": len(paths)}


def _rival_features(method: int, analysis: EditAnalysis, changed: set[int]) -> dict[str, float]:
    """How a suspect stands among the other likely methods of one edit.

    The odd one out is suspect; one of many that were all left alone is not.
    """
    of_rivals = []  # the probabilities of the other untouched methods
    of_changed = []
    most_removed_code_in_rival = 0.0
    for other, probability in analysis.probabilities.items():
        if other in changed:
            of_changed.append(probability)
        elif other != method:
            of_rivals.append(probability)
            removed_code = analysis.features[other]["removed_share"]
            most_removed_code_in_rival = max(most_removed_code_in_rival, removed_code)

    of_suspect = analysis.features[method]["chance"]
    fitting = {other for other, look_alike in analysis.look_alikes.items() if look_alike.share_fitting == 1}
    return {
        "rivals_ahead": len([probability for probability in of_rivals if probability > of_suspect]),
        "lead": of_suspect - max(of_rivals, default=0),
        "lead_in_removed": analysis.features[method]["removed_share"] - most_removed_code_in_rival,
        "chance_left": sum(of_rivals),
        "chance_taken": sum(of_changed),
        "taken_behind": len([probability for probability in of_changed if probability <= of_suspect]),
        "twins_left": len(fitting - changed),
        "twins_taken": len(fitting & changed),
    }


def _all_edits_features(method: int, analyses: list[EditAnalysis]) -> dict[str, float]:
    """How strongly all the edits of the change together point to a suspect."""
    probabilities = []
    edits_fitting = calls = dropped_names = 0.0
    for analysis in analyses:
        probabilities.append(analysis.probabilities.get(method, 0))
        if method in analysis.probabilities:
            features = analysis.features[method]
            edits_fitting += features["twin_fit"]
            calls += features["called"] + features["calls"]
            dropped_names += features["dropped_names_scarcity"]

    probabilities.sort(reverse=True)
    return {
        "pull": sum(probabilities),
        "second_pull": probabilities[1] if len(probabilities) > 1 else 0,
        "mean_pull": sum(probabilities) / len(probabilities),
        "targets_fitting": edits_fitting,
        "targets_calling": calls,
        "dropped_names_in_all": dropped_names,
    }
