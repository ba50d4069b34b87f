"""A second look at the likeliest candidates, with features that cost too much for all of them.

Most set a method beside the others of the shortlist. A change spreads, so one that is like the likely ones is
likelier too; and a likeness to the target means most where the method is like no other.
"""

import numpy as np

from ctxrepair.impact.features.activity import FileChanges, file_activity_features, method_activity_features
from ctxrepair.impact.features.naming import naming_features
from ctxrepair.impact.features.relations import likenesses, links
from ctxrepair.impact.features.text import file_mention_features
from ctxrepair.impact.method_history import MethodEdits
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, best_first

SHORTLIST_IN_FILE = 24
SHORTLIST_ELSEWHERE = 48
# These two are choices: far enough to cross a family of look-alikes, and fading on the way.
DIFFUSION_STEPS = 4
SHARE_PASSED_ON = 0.8

# For these too, what counts is how a value stands beside the best of its group.
COMPARED_FEATURES = (
    "together_weight", "churn_weight", "file_together_weight", "file_with_target", "file_heat",
    "file_in_sitting", "file_together_cosine", "file_heat_25_commits", "file_called", "file_calls",
    "names_between_files", "local_names", "local_words", "votes_by_names", "branches_count",
)  # fmt: skip
# The target's own value of these tells what the others' values mean.
TARGET_FILE_FEATURES = ("file_days", "file_created", "file_heat_25_commits", "file_edits_alone")


def choose_shortlist(scores: np.ndarray, same_file: np.ndarray) -> np.ndarray:
    """Positions among the candidates: the best in the target's file, and then the best elsewhere."""
    in_file = np.flatnonzero(same_file)
    elsewhere = np.flatnonzero(~same_file)
    best_in_file = in_file[best_first(scores[in_file], SHORTLIST_IN_FILE)]
    best_elsewhere = elsewhere[best_first(scores[elsewhere], SHORTLIST_ELSEWHERE)]
    return np.concatenate([best_in_file, best_elsewhere])


def shortlist_features(
    index: Index,
    target: int,
    methods: np.ndarray,
    known: Arrays,
    chances: np.ndarray,
    changes: FileChanges,
    edits: MethodEdits,
) -> Arrays:
    """`known` holds the methods' features so far, and `chances` their probabilities by the trees."""
    features = known | _relation_features(index, target, methods, chances, edits)
    features |= naming_features(index, target, methods)
    features |= method_activity_features(index, edits, methods)
    features |= file_mention_features(index, target, methods)
    features |= _own_features(index, methods)
    for name, value in _own_features(index, np.array([target])).items():
        features[f"target_{name}"] = np.repeat(value, len(methods))

    files = index.file[methods]
    chance_of_file = np.bincount(files, chances, len(index.entries))
    chance_of_file[index.file[target]] = 0
    per_file = file_activity_features(index, changes, target, chance_of_file)
    for name, values in per_file.items():
        features[name] = values[files]
    for name in TARGET_FILE_FEATURES:
        features[f"target_{name}"] = np.full(len(methods), per_file[name][index.file[target]])
    return features | _standing_features(features, chances)


def _relation_features(
    index: Index, target: int, methods: np.ndarray, chances: np.ndarray, edits: MethodEdits
) -> Arrays:
    members = np.append(target, methods)  # so the target has the first row and the first column
    linked = links(index, members, edits)
    alike = likenesses(index, members)
    is_target_or_overload = linked["overload"][0] > 0
    is_target_or_overload[0] = True
    chances_in_file = chances * linked["filemate"][0, 1:]

    features = {}
    for name, matrix in (linked | alike).items():
        votes = matrix[1:, 1:] * chances
        features[f"votes_by_{name}"] = votes.sum(axis=1)
        features[f"best_vote_by_{name}"] = votes.max(axis=1)
    for name in ("overload", "filemate", "namesake"):
        features[f"{name}s_ahead"] = (linked[name][1:, 1:] * (chances > chances[:, None])).sum(axis=1)
    for name in ("callee", "caller"):
        features[f"{name}_among_overloads"] = linked[name][1:, is_target_or_overload].max(axis=1)
    for name, matrix in alike.items():
        with_target = matrix[1:, 0]
        with_others = matrix[1:, 1:]
        features[f"local_{name}"] = with_target
        features[f"{name}_with_overloads"] = matrix[1:, is_target_or_overload].max(axis=1)
        features[f"{name}_closer_than_target"] = (with_others > with_target[:, None]).sum(axis=1)
        features[f"{name}_over_closest"] = with_target - with_others.max(axis=1)
        features[f"{name}_over_mean"] = with_target - with_others.mean(axis=1)
        features[f"{name}_through_others"] = with_others @ with_target / (with_others.sum(axis=1) + 0.1)
        features[f"file_votes_by_{name}"] = with_others @ chances_in_file
    features |= _diffusion_features(alike, linked, chances)
    features["target_overloads"] = np.full(len(methods), np.count_nonzero(is_target_or_overload))
    return features


def _diffusion_features(alike: Arrays, linked: Arrays, chances: np.ndarray) -> Arrays:
    """Where a signal ends up that spreads along the relations: from the target, and from the leaders."""
    from_target = np.append(1, np.zeros(len(chances)))
    seeds = np.column_stack([from_target, np.append(0, chances)])
    graphs = {
        "text": (alike["words"] + alike["names"] + alike["phrases"]) ** 2,  # squared, so close ties prevail
        "links": linked["callee"] + linked["caller"] + linked["override"] + linked["cochange"],
    }
    features = {}
    for name, graph in graphs.items():
        scale = 1 / np.sqrt(graph.sum(axis=1) + 0.1)
        step = SHARE_PASSED_ON * scale[:, None] * graph * scale
        wave = seeds
        reached = np.zeros(seeds.shape)
        for _ in range(DIFFUSION_STEPS):
            wave = step @ wave
            reached += wave
        features[f"{name}_diffused_from_target"] = reached[1:, 0]
        features[f"{name}_diffused_from_leaders"] = reached[1:, 1]
    return features


def _own_features(index: Index, methods: np.ndarray) -> Arrays:
    tokens = index.methods.tokens[methods]
    lines = index.methods.end_line[methods] - index.methods.line[methods] + 1
    files = index.file[methods]
    return {
        "lines": lines,
        "tokens_per_line": tokens / lines,
        "names_count": index.bags["names"].sizes[methods],
        "repetition": tokens / (index.bags["phrases"].sizes[methods] + 1),
        "place_in_file": (methods - index.file_starts[files]) / index.files.method_count[files],
        "in_class": index.scopes.is_class[index.scope[methods]],
        "overloadable": index.methods.overloadable[methods],
    }


def _standing_features(features: Arrays, chances: np.ndarray) -> Arrays:
    """How each method stands in its group: those in the target's file, or those elsewhere."""
    same_file = features["same_file"] > 0
    same_group = same_file[:, None] == same_file
    standing = {
        "chance_of_group": same_group @ chances,
        "chance_of_other_group": ~same_group @ chances,
    }
    for name in COMPARED_FEATURES:
        values = features[name]
        best_in_group = np.where(
            same_file, values[same_file].max(initial=0), values[~same_file].max(initial=0)
        )
        standing[f"{name}_of_shortlist"] = values / np.maximum(best_in_group, 1e-9)
    return standing
