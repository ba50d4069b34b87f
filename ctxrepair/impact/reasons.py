"""Why a method is related to a target, in words that a person can check. "It" is the target."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ctxrepair.feedback import plural
from ctxrepair.impact.features.extractor import Evidence
from ctxrepair.impact.features.history import RECENT_COMMITS, CoChange
from ctxrepair.impact.ranker import ImpactModel, without
from ctxrepair.index.bags import terms_of
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.index.index import Index

# Kind of reason -> the features that carry it.
FEATURES = {
    "co-change": ("together", "together_weight", "together_share", "together_age", "born_together"),
    "calls": ("called", "calls", "called_virtually", "calls_virtually", "calls_name", "name_called"),
    "overrides": ("overrides", "overridden", "sibling", "same_name", "title"),
    "look-alike": ("phrases", "phrases_of_target", "phrases_of_candidate", "rare_phrases"),
    "fields": ("fields", "writes", "rare_fields", "reads_its_writes", "writes_its_reads"),
    "vocabulary": (
        "names",
        "rare_names",
        "rare_names_for_size",
        "few_share_a_name",
        "callees",
        "rare_callees",
    ),
    "neighbours": ("shared_callers", "shared_callees", "calls_called", "calls_caller", "walk2"),
    "file history": (
        "file_together",
        "file_together_weight",
        "file_share",
        "file_share_back",
        "file_with_target",
    ),
    "recency": ("age", "days", "churn", "churn_weight"),
}
# These hold for many methods at once, so they say little about why this one came out on top.
CIRCUMSTANCES = ("vocabulary", "neighbours", "file history", "recency")
PLACE = "place"  # a reason of last resort, which is never the strongest
LOOK_ALIKE = 0.25  # the least share of token runs in common
UNCOMMON = 0.005  # the share of methods that may use a name worth mentioning
ABBREVIATED = 7  # characters of a commit id


class Reason(NamedTuple):
    kind: str
    text: str


class Explainer:
    """The reasons for one target. `shifts` says how far methods have moved since they were indexed."""

    def __init__(
        self,
        excerpts: Excerpts,
        target: int,
        cochange: CoChange | None,
        shifts: dict[int, int | None] | None = None,
    ) -> None:
        self.excerpts, self.target, self.cochange, self.shifts = excerpts, target, cochange, shifts or {}
        self.index: Index = excerpts.index
        self.callers, self.callees = set(self.index.callers(target)), set(self.index.callees(target))
        self.bases, self.overrides = self.index.overridden(target), set(self.index.overrides(target))

    def reasons(self, method: int) -> list[Reason]:
        """Roughly the strongest first. There is always one."""
        found = [
            *self._together(method),
            *self._calls(method),
            *self._kinship(method),
            *self._in_common(method),
            *self._neighbours(method),
            *self._activity(method),
        ]
        if self.index.scope[method] == self.index.scope[self.target]:
            whole = "class" if self.index.scopes.is_class[self.index.scope[method]] else "file"
            nearness = "next to it in" if abs(method - self.target) == 1 else "in"
            found.append(Reason(PLACE, f"{nearness} the same {whole}"))
        return found or [Reason(PLACE, "no direct link; ranked by its own and its neighbours' words")]

    def shared_commits(self, method: int) -> list[str]:
        """Newest first. History does not tell overloads apart, so it has nothing on the target's own."""
        if not self.cochange or self._same_history(method, self.target):
            return []
        return [self.cochange.history.commit_id(age) for age in self.cochange.shared_commits(method)]

    def call_path(self, method: int) -> list[tuple[int, int]]:
        """The (caller, callee) links of a shortest chain of at most three from the target to a method."""
        path = []
        while method != self.target and method in self._reached_by:
            path.append(self._reached_by[method])
            method = sum(path[-1]) - method  # the link's other end
        return path[::-1]

    def _together(self, method: int) -> Iterator[Reason]:
        if self.cochange and (commits := self.shared_commits(method)):
            total = plural(len(self.cochange.target_commits), "commit")
            note = (
                " (overloads included)" if self._overloaded(method) or self._overloaded(self.target) else ""
            )
            text = f"changed together in {len(commits)} of {total}{note}, last in {commits[0][:ABBREVIATED]}"
            yield Reason("co-change", text)

    def _calls(self, method: int) -> Iterator[Reason]:
        if method in self.callers:
            yield Reason("calls", f"calls it{self._at(method, self.target)}")
        elif bases := [base for base in self.bases if self.index.call_line(method, base)]:
            yield Reason("calls", f"calls the method that it overrides{self._at(method, bases[0])}")
        if method in self.callees:
            yield Reason("calls", f"called by it{self._at(self.target, method)}")

    def _at(self, caller: int, callee: int) -> str:
        line, shift = self.index.call_line(caller, callee), self.shifts.get(caller, 0)
        return f" at line {line + shift}" if line and shift is not None else ""

    def _kinship(self, method: int) -> Iterator[Reason]:
        index = self.index
        if index.methods.name[method] != index.methods.name[self.target]:
            return
        if method in self.overrides:
            yield Reason("overrides", "overrides it")
        elif method in self.bases:
            yield Reason("overrides", "overridden by it")
        elif len(common := np.intersect1d(self.bases, index.overridden(method))):
            yield Reason("overrides", f"both override {index.method(common[0]).short}")
        else:
            same_class = index.scope[method] == index.scope[self.target]
            yield Reason("overrides", "an overload of it" if same_class else "has the same name")

    def _in_common(self, method: int) -> Iterator[Reason]:
        index, phrases = self.index, self.index.bags["phrases"]
        alike = 2 * self._shared_phrases[method] / max(phrases.sizes[method] + phrases.sizes[self.target], 1)
        if alike >= LOOK_ALIKE:
            yield Reason("look-alike", f"look-alike code ({alike:.0%} the same)")
        fields = self.excerpts.shared("fields", self.target, method) if self._share_fields(method) else []
        if fields:
            noun = "field" if index.scopes.is_class[index.scope[method]] else "variable"
            yield Reason("fields", f"shares {noun}{'s' * (len(fields) > 1)} {_listed(fields)}")
        if self._uncommon_names_shared[method]:
            names = self.excerpts.shared("names", self.target, method)
            named = {*fields, index.label(method).name, index.label(self.target).name}
            users = dict(zip(names, map(self._users.get, terms_of("names", names).tolist()), strict=True))
            rare = [name for name in names if users[name] and name not in named and 2 < len(name) < 40]
            if rare:
                yield Reason(
                    "vocabulary", f"both use {_listed(sorted(rare, key=lambda name: users[name] or 0))}"
                )

    def _neighbours(self, method: int) -> Iterator[Reason]:
        path = self.call_path(method)
        if len(path) == 2:
            between = self.index.method(sum(path[0]) - self.target).short
            wording = {
                (True, True): f"both call {between}",
                (False, False): f"both are called by {between}",
                (True, False): f"called by it through {between}",
                (False, True): f"calls it through {between}",
            }
            yield Reason("neighbours", wording[path[0][0] == self.target, path[1][0] == method])

    def _activity(self, method: int) -> Iterator[Reason]:
        if not self.cochange or self.shared_commits(method):  # which say more
            return
        file = self.index.file[method]
        together = int(self.cochange.of_files["file_together"][file])
        if together > 1 and file != self.index.file[self.target]:
            yield Reason("file history", f"their files changed together in {together} commits")
        if (age := self.cochange.of_methods["age"][method]) < RECENT_COMMITS:
            yield Reason(
                "recency", f"changed lately, in {self.cochange.history.commit_id(age)[:ABBREVIATED]}"
            )

    def _same_history(self, first: int, second: int) -> bool:
        keys = self.index.methods.history
        return bool(self.index.file[first] == self.index.file[second] and keys[first] == keys[second])

    def _overloaded(self, method: int) -> bool:
        span, keys = self.index.methods_in(self.index.path_of(method)), self.index.methods.history
        return bool(np.count_nonzero(keys[span.start : span.stop] == keys[method]) > 1)

    def _share_fields(self, method: int) -> bool:
        """Whether a field of one name is the same field in both."""
        scope = self.index.scope[method]
        static = self.index.methods.static
        in_one_file = self.index.file[method] == self.index.file[self.target]
        return scope in self._related_scopes or bool(in_one_file and (static[method] or static[self.target]))

    @cached_property
    def _related_scopes(self) -> set[int]:
        own, below, above = (
            self.index.scope[self.target],
            self.index.graph.subclass,
            self.index.graph.superclass,
        )
        return {own, *above[below == own], *below[above == own]}

    @cached_property
    def _shared_phrases(self) -> np.ndarray:
        phrases = self.index.bags["phrases"]
        return np.bincount(phrases.overlap(phrases.terms_in(self.target)).rows, minlength=len(self.index))

    @cached_property
    def _users(self) -> dict[int, int]:
        """The target's uncommon names, and how many methods use each."""
        terms = self.index.bags["names"].terms_in(self.target)
        frequency = self.index.bags["names"].overlap(terms).frequency
        uncommon = frequency <= max(UNCOMMON * len(self.index), 3)
        return dict(zip(terms[uncommon].tolist(), frequency[uncommon].tolist(), strict=True))

    @cached_property
    def _uncommon_names_shared(self) -> np.ndarray:
        rows = self.index.bags["names"].overlap(np.array(list(self._users), np.uint32)).rows
        return np.bincount(rows, minlength=len(self.index))

    @cached_property
    def _reached_by(self) -> dict[int, tuple[int, int]]:
        """For each method within three calls of the target, the last link on the way there."""
        caller, callee = self.index.graph.caller, self.index.graph.callee
        seen = np.arange(len(self.index)) == self.target
        reached: dict[int, tuple[int, int]] = {}
        for _ in range(3):
            links = np.flatnonzero(seen[caller] != seen[callee])
            far_ends = np.where(seen[caller[links]], callee[links], caller[links])
            ends = zip(caller[links].tolist(), callee[links].tolist(), strict=True)
            reached |= zip(far_ends.tolist(), ends, strict=True)
            seen[far_ends] = True
        return reached


def by_strength(model: ImpactModel, evidence: Evidence, method: int, reasons: list[Reason]) -> list[Reason]:
    """Direct links before circumstances, and each by how far the model's score falls without it."""
    row = np.flatnonzero(evidence.candidates == method)
    weighed = [reason for reason in reasons if reason.kind in FEATURES]
    if not len(row) or len(weighed) < 2:
        return reasons
    features = {name: values[row] for name, values in evidence.features.items()}
    variants = [without(features, FEATURES[reason.kind]) for reason in weighed]
    names = model.forest.names.tolist()
    remaining = model.forest.score_matrix(np.array([[each[name][0] for name in names] for each in variants]))
    order = np.lexsort((remaining, np.array([reason.kind in CIRCUMSTANCES for reason in weighed])))
    return [weighed[position] for position in order] + reasons[len(weighed) :]


def _listed(names: list[str]) -> str:
    return " and ".join(names) if len(names) < 3 else f"{names[0]}, {names[1]} and {len(names) - 2} more"
