"""Features from the graph: calls, overrides and the class hierarchy.

`np.bincount(ends, values)` runs through this file. It sums a value over each method's edges.
"""

from functools import cached_property

import numpy as np

from ctxrepair.impact.features.text import mentioned_by, mentions
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, among

# The distances between methods of different files.
FAR_IN_METHODS = 1000
FAR_IN_LINES = 1e5


class GraphFeatures:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._size = len(index)
        self._caller = index.graph.caller.astype(np.intp)
        self._callee = index.graph.callee.astype(np.intp)
        self._fan_out = np.bincount(self._caller, minlength=self._size)
        self._fan_in = np.bincount(self._callee, minlength=self._size)
        self._scope_size = np.bincount(index.scope, minlength=len(index.scopes.key))

        # A method's neighbours are those that it calls or is called by. A link leads to each.
        link_start, link_end = index.call_links()
        self.link_start = link_start.astype(np.intp)
        self.link_end = link_end.astype(np.intp)
        self.degree = np.maximum(self._fan_in + self._fan_out, 1)

    @cached_property
    def name_group(self) -> np.ndarray:
        """For each method, a number that it shares with all of the same name."""
        return np.unique(self.index.methods.name, return_inverse=True)[1]

    def neighbour_sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.link_end, values[self.link_start], self._size)

    def neighbour_mean(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(self.neighbour_sum(values) / self.degree)

    def class_mean(self, values: np.ndarray) -> np.ndarray:
        scope = self.index.scope
        return np.asarray(np.bincount(scope, values)[scope] / self._scope_size[scope])

    def method_features(self, target: int) -> Arrays:
        """Features with one value a method."""
        index = self.index
        is_callee = self._indicator(index.callees(target))
        is_caller = self._indicator(index.callers(target))
        is_base = self._indicator(index.overridden(target))
        is_sibling = self._sum_over_bases(is_base) > 0  # it overrides what the target overrides
        same_name = index.methods.name == index.methods.name[target]

        # Where a random walk from the target stands after one step, and after two.
        walk1 = (is_callee + is_caller) / self.degree[target]
        walk2 = self.neighbour_sum(walk1 / self.degree)
        # A method in between counts for less the more neighbours it has.
        caller_weight = is_caller / self.degree
        callee_weight = is_callee / self.degree
        return {
            "called": is_callee,
            "calls": is_caller,
            "overridden": is_base,
            "overrides": self._indicator(index.overrides(target)),
            "sibling": is_sibling / max(int(np.count_nonzero(is_sibling)), 1),
            "same_name": same_name / same_name.sum(),
            "calls_namesake": self._sum_over_callees(same_name),
            "called_by_namesake": self._sum_over_callers(same_name),
            "called_virtually": self._sum_over_bases(is_callee),
            "calls_virtually": self._sum_over_callees(is_base),
            "shared_callers": self._sum_over_callers(caller_weight),
            "shared_callees": self._sum_over_callees(callee_weight),
            "calls_called": self._sum_over_callers(callee_weight),
            "calls_caller": self._sum_over_callees(caller_weight),
            "walk2": walk2,
            "walk3": self.neighbour_sum(walk2 / self.degree),
            "calls_name": mentioned_by(index, "callees", index.methods.name[target]),
            "names_class": mentioned_by(index, "names", index.scopes.name[index.scope[target]]),
        }

    def file_features(self, target: int) -> Arrays:
        """Features with one value a file."""
        index = self.index
        file_count = len(index.entries)
        target_file = index.file[target]
        calling_file = index.file[self._caller]
        called_file = index.file[self._callee]
        name_is_in_target_file = among(index.methods.name, index.methods.name[index.file == target_file])
        same_names = np.bincount(index.file, name_is_in_target_file, file_count)
        return {
            "file_called": np.bincount(called_file[calling_file == target_file], minlength=file_count),
            "file_calls": np.bincount(calling_file[called_file == target_file], minlength=file_count),
            "file_called_by_target": np.bincount(called_file[self._caller == target], minlength=file_count),
            "file_calls_target": np.bincount(calling_file[self._callee == target], minlength=file_count),
            "file_same_names": same_names / (index.files.method_count + 2),
            "file_methods": index.files.method_count,
            "file_tokens": self._file_tokens,
        }

    def pair_features(self, target: int, candidates: np.ndarray) -> Arrays:
        """Features with one value a candidate."""
        index = self.index
        methods = index.methods
        features = self._own_features(candidates)
        for name, value in self._own_features(np.array([target])).items():
            features[f"target_{name}"] = np.repeat(value, len(candidates))
        features |= self._hierarchy_features(index.scope[target], index.scope[candidates])

        same_file = index.file[candidates] == index.file[target]
        lines_after = methods.line[candidates] - methods.end_line[target]
        lines_before = methods.line[target] - methods.end_line[candidates]
        names = methods.name[candidates]
        class_names = index.scopes.name[index.scope[candidates]]
        return features | {
            "same_file": same_file,
            "same_class": index.scope[candidates] == index.scope[target],
            "same_signature": methods.signature[candidates] == methods.signature[target],
            "same_returns": methods.returns[candidates] == methods.returns[target],
            "size_ratio": features["tokens"] / np.maximum(features["target_tokens"], 1),
            "methods_apart": np.where(same_file, np.abs(candidates - target), FAR_IN_METHODS),
            "comes_after": same_file & (candidates > target),
            "lines_apart": np.where(same_file, np.maximum(lines_after, lines_before), FAR_IN_LINES),
            "name_called": mentions(index, target, "callees", names),
            "name_mentioned": mentions(index, target, "names", names),
            "class_mentioned": mentions(index, target, "names", class_names),
        }

    def _own_features(self, methods: np.ndarray) -> Arrays:
        """What some methods are like in themselves, whatever the target."""
        index = self.index
        return {
            "branches_count": index.methods.branches[methods],
            "logic_count": index.methods.logic[methods],
            "most_count": index.methods.most[methods],
            "callees_count": index.bags["callees"].sizes[methods],
            "fields_count": index.bags["fields"].sizes[methods],
            "writes_count": index.bags["writes"].sizes[methods],
            "comments_count": index.bags["comments"].sizes[methods],
            "tokens": index.methods.tokens[methods],
            "constructor": index.methods.constructor[methods],
            "hidden": index.methods.hidden[methods],
            "static": index.methods.static[methods],
            "fan_in": self._fan_in[methods],
            "fan_out": self._fan_out[methods],
            "namesakes": np.bincount(self.name_group)[self.name_group[methods]],
            "class_size": self._scope_size[index.scope[methods]],
            "share_of_file": index.methods.tokens[methods] / (self._file_tokens[index.file[methods]] + 1),
            "is_override": np.isin(methods, index.graph.override, kind="table"),
        }

    def _hierarchy_features(self, target_scope: int, scopes: np.ndarray) -> Arrays:
        subclass = self.index.graph.subclass
        superclass = self.index.graph.superclass
        ancestors = superclass[subclass == target_scope]
        descendants = subclass[superclass == target_scope]

        # A common ancestor counts for less the more descendants it has.
        scope_count = len(self._scope_size)
        descendant_counts = np.bincount(superclass, minlength=scope_count)
        to_ancestor = np.isin(superclass, ancestors)
        weights = 1 / descendant_counts[superclass[to_ancestor]]
        return {
            "in_superclass": np.isin(scopes, ancestors),
            "in_subclass": np.isin(scopes, descendants),
            "in_cousin": np.bincount(subclass[to_ancestor], weights, scope_count)[scopes],
        }

    def _indicator(self, methods: np.ndarray) -> np.ndarray:
        """1 for each of these methods, and 0 for the others."""
        return np.bincount(methods, minlength=self._size).astype(float)

    def _sum_over_callers(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._callee, values[self._caller], self._size)

    def _sum_over_callees(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._caller, values[self._callee], self._size)

    def _sum_over_bases(self, values: np.ndarray) -> np.ndarray:
        """A method's bases are those that it overrides."""
        return np.bincount(self.index.graph.override, values[self.index.graph.overridden], self._size)

    @cached_property
    def _file_tokens(self) -> np.ndarray:
        return np.bincount(self.index.file, self.index.methods.tokens, len(self.index.entries))
