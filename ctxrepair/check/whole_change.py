"""Features from a change as a whole: its loose ends, and how near it has come to a suspect."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ctxrepair.check.analysis import EditAnalysis
from ctxrepair.index.changes import Edit
from ctxrepair.index.index import Index

ALIKE_EDITS = 0.5  # the share of touched names from which two edits count as the same one, made twice
# Of these features of one edit, the greatest over all edits is a feature too.
POOLED_FEATURES = (
    "removed_share", "removed_scarcity", "context_scarcity", "added_share", "new_names_scarcity",
    "touched_names_scarcity", "file_share", "file_together_weight", "together_share", "call_unfit",
)  # fmt: skip


class WholeChange:
    def __init__(
        self, index: Index, edits: Sequence[Edit], changed: set[int], analyses: list[EditAnalysis]
    ) -> None:
        self._index = index
        self._analyses = analyses
        self._is_changed = np.zeros(len(index), bool)
        self._is_changed[list(changed)] = True
        self._edits_by_path = Counter(edit.old_path for edit in edits)
        self._additions = [edit.new for edit in edits if edit.new and not edit.old]

        self._users: Counter[str] = Counter()  # for each token, how many of the new versions have it
        for edit in edits:
            if edit.new:
                self._users.update(set(edit.new.tokens))

    def touches_file_of(self, method: int) -> bool:
        return self._index.path_of(method) in self._edits_by_path

    def edit_features(self, analysis: EditAnalysis) -> dict[str, float]:
        """The same for all suspects of one edit."""
        likenesses = []
        for other in self._analyses:
            if other is not analysis:
                either = analysis.touched_names | other.touched_names
                likenesses.append(len(analysis.touched_names & other.touched_names) / max(len(either), 1))
        unused_additions = [added for added in self._additions if self._users[added.method.name] <= 1]
        features: dict[str, float] = {
            "edit_likeness": max(likenesses, default=0),
            "edits_alike": len([likeness for likeness in likenesses if likeness >= ALIKE_EDITS]),
            "unknown_names": len(analysis.unknown_names),
            "unknown_names_alone": len([name for name in analysis.unknown_names if self._users[name] == 1]),
            "added_unused": len(unused_additions),
        }
        for kind, peers in analysis.peers.items():
            taken = int(np.count_nonzero(self._is_changed[peers]))
            features[f"{kind}_taken"] = taken
            features[f"{kind}_left"] = len(peers) - taken
        return features

    def suspect_features(self, method: int) -> dict[str, float]:
        """The same whichever edit leads to the suspect."""
        index = self._index
        is_changed = self._is_changed
        is_namesake = index.methods.name == index.methods.name[method]
        in_class = index.scope == index.scope[method]
        callers = index.callers(method)
        name = index.label(method).name
        chances = np.array([analysis.ranking.scores[method] for analysis in self._analyses])
        features: dict[str, float] = {
            "edits_in_its_file": self._edits_by_path[index.path_of(method)],
            "its_class_changed": is_changed[in_class].mean(),
            "its_namesakes_changed": is_changed[is_namesake & ~in_class].sum(),
            "its_namesakes_left": (is_namesake & ~in_class & ~is_changed).sum(),
            "its_overloads_changed": is_changed[is_namesake & in_class].sum(),
            "its_overloads_left": (is_namesake & in_class & ~is_changed).sum(),
            "its_callers_changed": is_changed[callers].sum() / max(len(callers), 1),
            "its_callees_changed": is_changed[index.callees(method)].sum(),
            "its_name_added": len([added for added in self._additions if added.method.name == name]),
            "its_name_used": self._users[name],
            "chance_in_all": 1 - np.prod(1 - chances),
            "least_chance": chances.min(),
        }
        rows = [analysis.features[method] for analysis in self._analyses if method in analysis.features]
        for feature in POOLED_FEATURES:
            features[f"most_{feature}"] = max(row[feature] for row in rows)
        return features
