"""Evidence from the graph: calls, overrides and the class hierarchy."""

from functools import cached_property

import numpy as np

from ctxrepair.impact.athena.propagation import call_links
from ctxrepair.impact.features.text import mentioned_by, mentions
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import among
from ctxrepair.store.cache import Arrays


class GraphFeatures:
    def __init__(self, index: Index) -> None:
        self.index, self.size = index, len(index)
        self.caller, self.callee = (
            index.graph.caller.astype(np.intp),
            index.graph.callee.astype(np.intp),
        )
        self.source, self.sink = (ends.astype(np.intp) for ends in call_links(index))
        self.fan_out, self.fan_in = (
            np.bincount(ends, minlength=self.size) for ends in (self.caller, self.callee)
        )
        self.degree = np.maximum(self.fan_in + self.fan_out, 1)
        self.scope_size = np.bincount(index.scope, minlength=len(index.scopes.key))

    def spread(self, values: np.ndarray) -> np.ndarray:
        """For each method, the sum over those that it calls or is called by."""
        return np.bincount(self.sink, values[self.source], self.size)

    def class_mean(self, values: np.ndarray) -> np.ndarray:
        scope = self.index.scope
        return np.asarray(np.bincount(scope, values)[scope] / self.scope_size[scope])

    def links(self, target: int) -> Arrays:
        """Features with one value a method."""
        index = self.index
        called, calls = self._marked(index.callees(target)), self._marked(index.callers(target))
        bases = self._marked(index.overridden(target))
        overrides = self._marked(index.overrides(target))
        siblings = self._overriding(bases)
        walk1 = (called + calls) / self.degree[target]
        walk2 = self.spread(walk1 / self.degree)
        same_name = index.methods.name == index.methods.name[target]
        return {
            "called": called,
            "calls": calls,
            "overridden": bases,
            "overrides": overrides,
            "sibling": (siblings > 0) / max(int(np.count_nonzero(siblings)), 1),
            "same_name": same_name / same_name.sum(),
            "calls_namesake": np.bincount(self.caller, same_name[self.callee], self.size),
            "called_by_namesake": np.bincount(self.callee, same_name[self.caller], self.size),
            "called_virtually": self._overriding(called),
            "calls_virtually": np.bincount(self.caller, bases[self.callee], self.size),
            "shared_callers": np.bincount(self.callee, (calls / self.degree)[self.caller], self.size),
            "shared_callees": np.bincount(self.caller, (called / self.degree)[self.callee], self.size),
            "calls_called": np.bincount(self.callee, (called / self.degree)[self.caller], self.size),
            "calls_caller": np.bincount(self.caller, (calls / self.degree)[self.callee], self.size),
            "walk2": walk2,
            "walk3": self.spread(walk2 / self.degree),
            "calls_name": mentioned_by(index, "callees", index.methods.name[target]),
            "names_class": mentioned_by(index, "names", index.scopes.name[index.scope[target]]),
        }

    def file_links(self, target: int) -> Arrays:
        """Features with one value a file."""
        index, files = self.index, len(self.index.entries)
        from_file, to_file, own = index.file[self.caller], index.file[self.callee], index.file[target]
        names = index.methods.name
        same_names = among(names, names[index.file == own])
        return {
            "file_called": np.bincount(to_file[from_file == own], minlength=files),
            "file_calls": np.bincount(from_file[to_file == own], minlength=files),
            "file_called_by_target": np.bincount(to_file[self.caller == target], minlength=files),
            "file_calls_target": np.bincount(from_file[self.callee == target], minlength=files),
            "file_same_names": np.bincount(index.file, same_names, files) / (index.files.method_count + 2),
            "file_methods": index.files.method_count,
            "file_tokens": self._file_tokens,
        }

    def pair_features(self, target: int, candidates: np.ndarray) -> Arrays:
        """Features with one value a candidate."""
        index = self.index
        same_file = index.file[candidates] == index.file[target]
        line, end_line, names = (
            index.methods.line,
            index.methods.end_line,
            index.methods.name[candidates],
        )
        class_names = index.scopes.name[index.scope[candidates]]
        own, others = self._traits(np.array([target])), self._traits(candidates)
        return {
            **others,
            **{f"target_{name}": np.repeat(value, len(candidates)) for name, value in own.items()},
            **self._hierarchy(index.scope[target], index.scope[candidates]),
            "same_file": same_file,
            "same_class": index.scope[candidates] == index.scope[target],
            "same_signature": index.methods.signature[candidates] == index.methods.signature[target],
            "same_returns": index.methods.returns[candidates] == index.methods.returns[target],
            "size_ratio": others["tokens"] / np.maximum(own["tokens"], 1),
            "methods_apart": np.where(same_file, np.abs(candidates - target), 1000),
            "comes_after": same_file & (candidates > target),
            "lines_apart": np.where(
                same_file,
                np.maximum(line[candidates] - end_line[target], line[target] - end_line[candidates]),
                1e5,
            ),
            "name_called": mentions(index, target, "callees", names),
            "name_mentioned": mentions(index, target, "names", names),
            "class_mentioned": mentions(index, target, "names", class_names),
        }

    def _traits(self, methods: np.ndarray) -> Arrays:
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
            "fan_in": self.fan_in[methods],
            "fan_out": self.fan_out[methods],
            "namesakes": np.bincount(self.name_groups)[self.name_groups[methods]],
            "class_size": self.scope_size[index.scope[methods]],
            "share_of_file": index.methods.tokens[methods] / (self._file_tokens[index.file[methods]] + 1),
            "is_override": np.isin(methods, index.graph.override, kind="table"),
        }

    def _hierarchy(self, own: int, scopes: np.ndarray) -> Arrays:
        below, above = self.index.graph.subclass, self.index.graph.superclass
        ancestors = above[below == own]
        related = np.isin(above, ancestors)
        heirs = np.bincount(above, minlength=len(self.scope_size))
        return {
            "in_superclass": np.isin(scopes, ancestors),
            "in_subclass": np.isin(scopes, below[above == own]),
            "in_cousin": np.bincount(below[related], 1 / heirs[above[related]], len(heirs))[scopes],
        }

    def _marked(self, methods: np.ndarray) -> np.ndarray:
        return np.bincount(methods, minlength=self.size).astype(float)

    def _overriding(self, marks: np.ndarray) -> np.ndarray:
        return np.bincount(self.index.graph.override, marks[self.index.graph.overridden], self.size)

    @cached_property
    def name_groups(self) -> np.ndarray:
        """Methods of one name get one number."""
        return np.unique(self.index.methods.name, return_inverse=True)[1]

    @cached_property
    def _file_tokens(self) -> np.ndarray:
        return np.bincount(self.index.file, self.index.methods.tokens, len(self.index.entries))
