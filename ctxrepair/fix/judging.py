"""Reordering the best candidates by how likely language models find them.

A candidate's new score is the logarithm of its chance, plus each of its `judge_features` times the judge's
weight for it. `git ctx train judge` fits those weights.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ctxrepair.fix.members.member import Bug, Judgement
from ctxrepair.fix.merging import Candidate, significant_tokens
from ctxrepair.store.forest import shares

JUDGED = 20  # how many of the best the judges read
LEAST_CHANCE = 1e-9  # keeps a logarithm finite

Judgements = dict[tuple[str, str], Judgement]  # by judge and window


def blend(bug: Bug, merged: list[Candidate], judgements: Judgements) -> list[Candidate]:
    """The judges share out anew the chance that the best candidates have between them."""
    if not judgements:
        return merged
    best = merged[:JUDGED]
    adjustments = []
    for judgement in judgements.values():
        adjustments.append(judge_features(bug, best, judgement) @ np.array(judgement.weights))
    scores = log_chances(best) + np.mean(adjustments, axis=0)
    new_chances = shares(scores) * sum(candidate.chance for candidate in best)

    judges = tuple(dict.fromkeys(judge for judge, _window in judgements))
    reordered = []
    for candidate, chance in zip(best, new_chances.tolist(), strict=True):
        reordered.append(replace(candidate, chance=chance, judges=judges))
    reordered.sort(key=lambda candidate: -candidate.chance)

    lowest = reordered[-1].chance
    for candidate in merged[JUDGED:]:
        reordered.append(replace(candidate, chance=min(candidate.chance, lowest)))
    return reordered


def judge_features(bug: Bug, candidates: Sequence[Candidate], judgement: Judgement) -> np.ndarray:
    """A row for each candidate, with a column for each field of `JudgeWeights`."""
    # The length is there because a language model finds a longer text less likely, whatever it says.
    lengths = [len(significant_tokens(bug, candidate.replacement)) for candidate in candidates]
    return np.column_stack([judgement.log_probabilities, lengths])


def log_chances(candidates: Sequence[Candidate]) -> np.ndarray:
    chances = np.array([candidate.chance for candidate in candidates])
    return np.asarray(np.log(chances + LEAST_CHANCE))
