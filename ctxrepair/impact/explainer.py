"""Finding the reasons why a method is related to a target: facts that a person can check."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ctxrepair.impact.call_paths import CallPaths
from ctxrepair.impact.features.history import RECENT_COMMITS, CoChange
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.shared_text import SharedText
from ctxrepair.index.excerpts import Excerpts

# Takes a method and one of its lines as they were indexed, and says where the reader will find that line.
LineFinder = Callable[[int, int], Location | None]

LAST_RESORTS = (
    ReasonKind.NEXT_IN_CLASS,
    ReasonKind.NEXT_IN_FILE,
    ReasonKind.SAME_CLASS,
    ReasonKind.SAME_FILE,
    ReasonKind.SIMILAR_WORDS,
)


class Explainer:
    """The reasons for one target. `find_line` is for when the files have changed since they were indexed."""

    def __init__(
        self, excerpts: Excerpts, target: int, cochange: CoChange | None, find_line: LineFinder | None = None
    ) -> None:
        self._index = excerpts.index
        self._target = target
        self._cochange = cochange
        self._find_line = find_line or self._line_as_indexed
        self._shared_text = SharedText(excerpts, target)
        self._callers = set(self._index.callers(target))
        self._callees = set(self._index.callees(target))
        self._overrides = set(self._index.overrides(target))
        self._bases = self._index.overridden(target)
        self._target_and_overloads = set(self._with_overloads(target))

    @cached_property
    def call_paths(self) -> CallPaths:
        return CallPaths(self._index, self._target)

    def reasons(self, method: int) -> list[Reason]:
        """At least one, with the kinds that are usually the strongest first."""
        reasons = [
            *self._changed_together(method),
            *self._one_call_apart(method),
            *self._same_name(method),
            *self._shared_text.reasons(method),
            *self._two_calls_apart(method),
            *self._other_history(method),
            *self._same_scope(method),
        ]
        return reasons or [Reason(ReasonKind.SIMILAR_WORDS)]

    def shared_commits(self, method: int) -> list[str]:
        """Newest first. History does not tell overloads apart, so it has nothing on the target's own."""
        if not self._cochange or method in self._target_and_overloads:
            return []
        return self._cochange.shared_commits(method)

    def _changed_together(self, method: int) -> Iterator[Reason]:
        commits = self.shared_commits(method)
        if not self._cochange or not commits:
            return
        overloaded = len(self._with_overloads(method)) > 1 or len(self._target_and_overloads) > 1
        yield Reason(
            ReasonKind.CHANGED_TOGETHER,
            count=len(commits),
            total=len(self._cochange.target_commits),
            includes_overloads=overloaded,
            commit=commits[0],
        )

    def _one_call_apart(self, method: int) -> Iterator[Reason]:
        called_bases = [base for base in self._bases if self._index.call_line(method, base)]
        if method in self._callers:
            yield Reason(ReasonKind.CALLS_TARGET, self._call_site(method, self._target))
        elif called_bases:
            yield Reason(ReasonKind.CALLS_OVERRIDDEN, self._call_site(method, called_bases[0]))
        if method in self._callees:
            yield Reason(ReasonKind.CALLED_BY_TARGET, self._call_site(self._target, method))

    def _same_name(self, method: int) -> Iterator[Reason]:
        index = self._index
        if index.methods.name[method] != index.methods.name[self._target]:
            return
        common_bases = set(self._bases).intersection(index.overridden(method))
        if method in self._overrides:
            yield Reason(ReasonKind.OVERRIDES_TARGET)
        elif method in self._bases:
            yield Reason(ReasonKind.OVERRIDDEN_BY_TARGET)
        elif common_bases:
            yield self._naming(ReasonKind.COMMON_BASE, min(common_bases))
        elif index.scope[method] == index.scope[self._target]:
            yield Reason(ReasonKind.OVERLOAD)
        else:
            yield Reason(ReasonKind.SAME_NAME)

    def _two_calls_apart(self, method: int) -> Iterator[Reason]:
        path = self.call_paths.to(method)
        if len(path) != 2:
            return
        between = path[0].other_end(self._target)
        target_calls = path[0].caller == self._target
        method_calls = path[1].caller == method
        if target_calls and method_calls:
            yield self._naming(ReasonKind.COMMON_CALLEE, between)
        elif target_calls:
            yield self._naming(ReasonKind.CALLED_THROUGH, between)
        elif method_calls:
            yield self._naming(ReasonKind.CALLS_THROUGH, between)
        else:
            yield self._naming(ReasonKind.COMMON_CALLER, between)

    def _other_history(self, method: int) -> Iterator[Reason]:
        if not self._cochange or self.shared_commits(method):  # which would say more
            return
        file = self._index.file[method]
        commits_of_both = int(self._cochange.file_features["file_together"][file])
        if commits_of_both > 1 and file != self._index.file[self._target]:
            yield Reason(ReasonKind.FILES_CHANGED_TOGETHER, count=commits_of_both)
        age = self._cochange.method_features["age"][method]
        if age < RECENT_COMMITS:
            yield Reason(ReasonKind.CHANGED_LATELY, commit=self._cochange.history.commit_id(age))

    def _same_scope(self, method: int) -> Iterator[Reason]:
        scope = self._index.scope[method]
        if scope != self._index.scope[self._target]:
            return
        adjacent = abs(method - self._target) == 1
        if self._index.scopes.is_class[scope]:
            yield Reason(ReasonKind.NEXT_IN_CLASS if adjacent else ReasonKind.SAME_CLASS)
        else:
            yield Reason(ReasonKind.NEXT_IN_FILE if adjacent else ReasonKind.SAME_FILE)

    def _naming(self, kind: ReasonKind, third_method: int) -> Reason:
        """A reason that names a third method, and points to its start."""
        info = self._index.method(third_method)
        return Reason(kind, self._find_line(third_method, info.line), names=(info.short,))

    def _call_site(self, caller: int, callee: int) -> Location | None:
        line = self._index.call_line(caller, callee)
        if not line:
            return None
        return self._find_line(caller, line)

    def _line_as_indexed(self, method: int, line: int) -> Location:
        return Location(self._index.path_of(method), line)

    def _with_overloads(self, method: int) -> np.ndarray:
        """The methods that history counts as this one."""
        in_file = self._index.methods_in(self._index.path_of(method))
        keys = self._index.methods.history
        return in_file.start + np.flatnonzero(keys[in_file.start : in_file.stop] == keys[method])
