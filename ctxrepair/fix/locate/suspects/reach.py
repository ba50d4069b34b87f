"""What the failing tests and the trace reach, over calls and overrides. Each array has a value a method."""

import re
from collections import Counter

import numpy as np

from ctxrepair.fix.failures.failure import Frame
from ctxrepair.fix.locate.suspects.evidence import Evidence, Step
from ctxrepair.fix.locate.suspects.failing_test import FailingTest
from ctxrepair.store.arrays import Arrays

STEPS = 8  # calls that a walk follows
FADING = 0.7  # of a walk, at each call
# What the parts of a test give to the start of a walk. The model weighs them by themselves too.
PART_WEIGHTS = {"failing": 1.0, "feeding": 1.0, "body": 0.5, "helpers": 0.2, "later": 0.2}
BY_NAME_ALONE = 0.3  # the worth of a name that could not be resolved, shared among its methods
UNMENTIONED_CLASS = 0.1  # the chance of an override in a class that the test is silent about, beside 1


class Reach:
    def __init__(self, evidence: Evidence, in_mentioned_class: np.ndarray) -> None:
        self._evidence = evidence
        self._index = evidence.index
        self._size = len(evidence.index)
        self._preference = np.where(in_mentioned_class, 1, UNMENTIONED_CLASS)
        graph = self._index.graph
        self._caller, self._callee = graph.caller.astype(np.intp), graph.callee.astype(np.intp)
        self._base, self._override = graph.overridden.astype(np.intp), graph.override.astype(np.intp)
        self.fan_in = self._sum(self._callee, 1)
        self.fan_out = self._sum(self._caller, 1)
        self._override_share = self._shares(self._base, self._preference[self._override])
        _, self._name_group = np.unique(self._index.methods.name, return_inverse=True)

    def of_tests(self, affinity: np.ndarray) -> Arrays:
        """`affinity` guides one of the walks towards the methods that speak as the test does."""
        tests = self._evidence.tests
        features = {f"called_{part}": np.zeros(self._size) for part in [*PART_WEIGHTS, "only_here"]}
        starts = []
        for test in tests:
            called = {part: self.called_from(lines) for part, lines in test.parts.items()}
            called["only_here"] = self.called_from(test.body, self._own_shares(test))
            for part, values in called.items():
                features[f"called_{part}"] += values / len(tests)
            starts.append(np.sum([weight * called[part] for part, weight in PART_WEIGHTS.items()], axis=0))
        start = np.mean(starts, axis=0) if starts else np.zeros(self._size)

        evenly = 1 / self.fan_out[self._caller]
        to_own_helpers = 1 / np.sqrt(self.fan_in[self._callee] * np.sqrt(self.fan_out[self._caller]))
        guided = self._shares(self._caller, affinity[self._callee])
        everywhere = np.ones(len(self._caller))
        of_each = [self._best_path(each, to_own_helpers) for each in starts] or [start]
        return features | {
            "walk": self._walk(start, evenly),
            "guided_walk": self._walk(start * affinity, guided),
            "path": self._best_path(start, to_own_helpers),
            "path_from_all": np.min(of_each, axis=0),
            "path_from_failing": self._best_path(features["called_failing"], to_own_helpers),
            "path_from_feeding": self._best_path(features["called_feeding"], to_own_helpers),
            "path_from_only_here": self._best_path(features["called_only_here"], to_own_helpers),
            "nearness": self._best_path(np.minimum(start, 1), everywhere),
        }

    def of_traces(self) -> Arrays:
        names = (
            "innermost",
            "after_throw",
            "outermost",
            "in_trace",
            "trace_depth",
            "throws",
            "called_by_frame",
        )
        features = {name: np.zeros(self._size) for name in names}
        traces = [case.steps for case in self._evidence.cases if case.steps]
        for steps in traces:
            share = 1 / len(traces)
            methods = list(dict.fromkeys(step.method for step in steps))
            features["in_trace"][methods] += share
            features["trace_depth"][methods] += share / (1 + np.arange(len(methods)))
            features["innermost"][methods[0]] += share
            features["outermost"][methods[-1]] += share
            if steps[0].throws:
                features["throws"][methods[0]] += share
                features["after_throw"][methods[1:2]] += share
            for depth, step in enumerate(steps, 1):
                features["called_by_frame"] += self._called_before(step) * share / depth
        features["called_by_frame"] *= features["in_trace"] == 0
        features["path_from_trace"] = self._best_path(
            features["trace_depth"], 1 / np.sqrt(self.fan_in[self._callee])
        )
        return features

    def called_from(self, lines: set[Frame], worth: dict[str, float] | None = None) -> np.ndarray:
        """Up to 1 for each method that some lines of test code call. `worth` weighs the calls by name."""
        called = np.zeros(self._size)
        resolved = set()
        for line in lines:
            for name, methods in self._evidence.calls.get(line, ()):
                resolved.add(name)
                value = (worth.get(name, 0) if worth else 1) / len(methods) ** 0.5
                called[list(methods)] = np.maximum(called[list(methods)], value)

        unresolved = set(self._evidence.names_on(lines)) - resolved
        if worth:
            unresolved = {name for name in unresolved if worth.get(name, 0) > 0.5}
        namesakes = np.flatnonzero(self._evidence.methods_named(unresolved))
        called[namesakes] += BY_NAME_ALONE * self._shares(
            self._name_group[namesakes], self._preference[namesakes]
        )
        return self._dispatched(called)

    def _own_shares(self, test: FailingTest) -> dict[str, float]:
        """How much of the use of each name is this test's. The file's other tests passed with theirs."""
        own = Counter(self._evidence.names_on(test.body | test.later))
        return {name: count / max(test.file.name_counts[name], count) for name, count in own.items()}

    def _called_before(self, step: Step) -> np.ndarray:
        """The callees of a frame's method, by how closely above its line they are named."""
        called = np.zeros(self._size)
        callees = self._index.callees(step.method)
        first_line = max(int(self._index.methods.line[step.method]), step.frame.line - 10)
        for line in range(first_line, step.frame.line + 1):
            names = re.findall(r"\w+", self._evidence.text_at(Frame(step.frame.path, line)))
            named = [callee for callee in callees if self._index.label(callee).name in names]
            called[named] = 1 / (1 + step.frame.line - line) ** 0.5
        return self._dispatched(called)

    def _walk(self, start: np.ndarray, chances: np.ndarray) -> np.ndarray:
        """How much of its time a random walk along calls spends in each method."""
        total, here = start.copy(), start
        for _ in range(STEPS):
            here = self._dispatched(self._sum(self._callee, here[self._caller] * chances))
            total += here
        return total

    def _best_path(self, start: np.ndarray, strengths: np.ndarray) -> np.ndarray:
        """The strength of the strongest chain of calls to each method."""
        best = start.copy()
        for _ in range(STEPS):
            np.maximum.at(best, self._callee, best[self._caller] * strengths * FADING)
            np.maximum.at(best, self._override, best[self._base] * np.sqrt(self._override_share))
        return best

    def _dispatched(self, called: np.ndarray) -> np.ndarray:
        """A call of a method may run one of its overrides."""
        return np.asarray(called + self._sum(self._override, called[self._base] * self._override_share))

    def _shares(self, groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return np.asarray(weights / np.bincount(groups, weights)[groups])

    def _sum(self, methods: np.ndarray, values: np.ndarray | int) -> np.ndarray:
        return np.bincount(methods, np.broadcast_to(values, methods.shape), self._size).astype(float)
