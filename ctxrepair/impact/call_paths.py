"""The shortest chains of calls, in either direction, from one method to those near it."""

from typing import NamedTuple

import numpy as np

from ctxrepair.index.index import Index

LONGEST_PATH = 3  # calls; a longer chain explains nothing


class CallEdge(NamedTuple):
    caller: int
    callee: int

    def other_end(self, method: int) -> int:
        return self.callee if method == self.caller else self.caller


class CallPaths:
    """A breadth-first search of the call graph."""

    def __init__(self, index: Index, start: int) -> None:
        self._callers = index.graph.caller
        self._callees = index.graph.callee
        self._last_edge: dict[int, int] = {}  # for each method reached, the graph's row that led to it

        reached = np.arange(len(index)) == start
        for _ in range(LONGEST_PATH):
            edges = np.flatnonzero(reached[self._callers] != reached[self._callees])
            callers = self._callers[edges]
            far_ends = np.where(reached[callers], self._callees[edges], callers)
            self._last_edge.update(zip(far_ends.tolist(), edges.tolist(), strict=True))
            reached[far_ends] = True

    def to(self, method: int) -> list[CallEdge]:
        """The calls in order from the start; none if the method is too far away."""
        backwards = []
        while method in self._last_edge:
            row = self._last_edge[method]
            edge = CallEdge(int(self._callers[row]), int(self._callees[row]))
            backwards.append(edge)
            method = edge.other_end(method)
        return backwards[::-1]
