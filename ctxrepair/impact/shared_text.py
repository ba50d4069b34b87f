"""The code, fields and names that methods have in common with one target, as reasons."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ctxrepair.impact.reasons import Reason, ReasonKind
from ctxrepair.index.bags import terms_of
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.syntax.languages import language_in

# These are choices of what is worth a reader's time. They change what is said, and never a rank.
LOOK_ALIKE_SHARE = 0.25  # of token runs in common; idioms alone give less
UNCOMMON_SHARE = 0.005  # of all methods: a name that more of them use says nothing about these two
ALWAYS_UNCOMMON = 3  # methods, so that a small project has uncommon names too
NAME_LENGTHS = range(3, 40)  # shorter ones are loop variables, and longer ones are whole messages


class SharedText:
    def __init__(self, excerpts: Excerpts, target: int) -> None:
        self._excerpts = excerpts
        self._index = excerpts.index
        self._target = target

    def reasons(self, method: int) -> Iterator[Reason]:
        share = self._share_of_phrases(method)
        if share >= LOOK_ALIKE_SHARE:
            yield Reason(ReasonKind.LOOK_ALIKE, share=share)

        fields = self._fields(method)
        if fields and self._index.scopes.is_class[self._index.scope[method]]:
            yield Reason(ReasonKind.SHARED_FIELDS, names=fields)
        elif fields:
            yield Reason(ReasonKind.SHARED_VARIABLES, names=fields)

        names = self._uncommon_names(method, already_named=fields)
        if names:
            yield Reason(ReasonKind.SHARED_NAMES, names=names)

    def _share_of_phrases(self, method: int) -> float:
        """The Dice coefficient of the two methods' runs of tokens."""
        sizes = self._index.bags["phrases"].sizes
        return float(2 * self._shared_phrase_counts[method] / max(sizes[method] + sizes[self._target], 1))

    def _fields(self, method: int) -> tuple[str, ...]:
        if not self._sees_same_fields(method):
            return ()
        return tuple(self._excerpts.shared("fields", self._target, method))

    def _sees_same_fields(self, method: int) -> bool:
        """Whether a field of one name is the same field in both."""
        index = self._index
        if index.scope[method] in self._related_scopes:
            return True
        either_is_static = index.methods.static[method] or index.methods.static[self._target]
        return bool(either_is_static and index.file[method] == index.file[self._target])

    def _uncommon_names(self, method: int, already_named: tuple[str, ...]) -> tuple[str, ...]:
        """The rarest first."""
        if not self._uses_an_uncommon_name[method]:  # which spares reading its text
            return ()
        obvious = {*already_named, self._index.label(method).name, self._index.label(self._target).name}
        for each in (method, self._target):
            if language := language_in(self._index.snapshot, self._index.path_of(each)):
                obvious.update(language.keywords, language.self_names)
        names = self._excerpts.shared("names", self._target, method)
        users: dict[str, int] = {}
        for name, term in zip(names, terms_of("names", names).tolist(), strict=True):
            if term in self._users_of_uncommon_terms and name not in obvious and len(name) in NAME_LENGTHS:
                users[name] = self._users_of_uncommon_terms[term]
        return tuple(sorted(users, key=lambda name: users[name]))

    @cached_property
    def _related_scopes(self) -> set[int]:
        """The target's class, with those above and below it."""
        graph = self._index.graph
        scope = self._index.scope[self._target]
        superclasses = graph.superclass[graph.subclass == scope]
        subclasses = graph.subclass[graph.superclass == scope]
        return {scope, *superclasses, *subclasses}

    @cached_property
    def _shared_phrase_counts(self) -> np.ndarray:
        phrases = self._index.bags["phrases"]
        overlap = phrases.overlap(phrases.terms_in(self._target))
        return np.bincount(overlap.rows, minlength=len(self._index))

    @cached_property
    def _users_of_uncommon_terms(self) -> dict[int, int]:
        """The hash of each of the target's uncommon names, and how many methods use it."""
        names = self._index.bags["names"]
        terms = names.terms_in(self._target)
        users = names.overlap(terms).frequency
        uncommon = users <= max(UNCOMMON_SHARE * len(self._index), ALWAYS_UNCOMMON)
        return dict(zip(terms[uncommon].tolist(), users[uncommon].tolist(), strict=True))

    @cached_property
    def _uses_an_uncommon_name(self) -> np.ndarray:
        terms = np.array(list(self._users_of_uncommon_terms), np.uint32)
        overlap = self._index.bags["names"].overlap(terms)
        return np.bincount(overlap.rows, minlength=len(self._index)) > 0
