"""Scoring untouched methods: the fixed rules and the model's probabilities, on one scale of scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ctxrepair.check.model import CheckModel
from ctxrepair.check.partners import unbalanced_partners
from ctxrepair.check.rules import FIXED_RULES, FIXED_RULES_IF_TINY
from ctxrepair.check.sides import is_bulk
from ctxrepair.check.suspects import Suspect, SuspectFinder
from ctxrepair.impact.reasons import Reason
from ctxrepair.index.changes import Edit

# These are choices.
BREAKAGE_SCORE = 0.99  # above every threshold, and short of 1 since partners may differ on purpose
JUST_BELOW = 0.01  # keeps one score under another
TINY_PROJECT = 50  # methods; the model has seen none so small, where every name is rare


class Finding(NamedTuple):
    """An untouched method that may need to change with an edited one."""

    method: int
    target: int  # the edited method
    edit: Edit
    score: float
    cause: Reason | Suspect  # how it disagrees with its partner, or else why it is suspected

    @property
    def is_breakage(self) -> bool:
        return isinstance(self.cause, Reason)


def score_findings(finder: SuspectFinder, model: CheckModel, edits: Sequence[Edit]) -> list[Finding]:
    """Every finding about a change, the highest score first. A method may come up once for each edit."""
    if is_bulk(edits):
        return []
    changed = {finder.number_of(edit) for edit in edits if edit.old}
    findings = find_breakages(finder, edits, changed)

    suspects = finder.suspects(edits, changed)
    scores = _score_suspects(suspects, model, is_tiny=len(finder.index) < TINY_PROJECT)
    for suspect, score in zip(suspects, scores, strict=True):
        target = suspect.analysis.ranking.evidence.target
        findings.append(Finding(suspect.method, target, suspect.edit, float(score), suspect))
    return sorted(findings, key=lambda finding: -finding.score)


def find_breakages(finder: SuspectFinder, edits: Sequence[Edit], changed: set[int]) -> list[Finding]:
    """Of the contract between partners. What the language itself would refuse, `breakages` finds."""
    findings = []
    for edit in edits:
        if not edit.old or not edit.new:
            continue
        target = finder.number_of(edit)
        for method, reason in unbalanced_partners(finder.index, target, edit.old, edit.new):
            if finder.index.shown[method] and method not in changed:
                findings.append(Finding(method, target, edit, BREAKAGE_SCORE, reason))
    return findings


def _score_suspects(suspects: Sequence[Suspect], model: CheckModel, is_tiny: bool) -> np.ndarray:
    """The model's probabilities, raised to the `normal` threshold where a fixed rule holds."""
    if not suspects:
        return np.zeros(0)
    features = {}
    for name in suspects[0].features:
        features[name] = np.array([suspect.features[name] for suspect in suspects], float)

    normal = model.thresholds["normal"]
    scores = np.minimum(model.probabilities(features), BREAKAGE_SCORE - JUST_BELOW)
    raised = np.maximum(scores, normal)
    rules = FIXED_RULES
    if is_tiny:
        rules = FIXED_RULES_IF_TINY
        scores = np.minimum(scores, normal - JUST_BELOW)  # the model alone warns only at high sensitivity
    return np.asarray(np.where(rules.holds(features), raised, scores))
