"""The members together: asking them all about a bug, and going on without one that cannot be had."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.feedback import notice
from ctxrepair.fix.judging import JUDGED, Judgements, blend
from ctxrepair.fix.members import registry
from ctxrepair.fix.members.member import Ballot, Bug, Member, StandsAside
from ctxrepair.fix.merging import Candidate, Poll, count_ballots, merge
from ctxrepair.fix.report import ModelUse
from ctxrepair.index.project import Project


@dataclass
class Ensemble:
    names: list[str]  # of all that were asked for
    members: list[Member] = field(default_factory=list)  # those that could be opened
    reasons: dict[str, str] = field(default_factory=dict)  # why each of those left out had no say
    stood_aside: dict[str, str] = field(default_factory=dict)  # why each had none about some bug
    answered: set[str] = field(default_factory=set)  # those that had a say about any

    def candidates(self, bug: Bug) -> list[Candidate]:
        """The ensemble's answer, best first."""
        merged = self.proposals(bug)
        return blend(bug, merged, self.judgements(bug, merged))

    def proposals(self, bug: Bug) -> list[Candidate]:
        """What the members propose, merged but not yet judged."""
        return merge(self.poll(bug))

    def poll(self, bug: Bug) -> Poll:
        """Every member's ballots, and a review of what the models propose."""
        ballots = []
        for member in self._remaining():
            with self.leaving_out_if_unavailable(member.name):
                ballots += self._ballots_of(member, bug)
        poll = count_ballots(bug, ballots)
        if from_models := poll.from_models():
            for member in self._remaining():
                if reviews := member.review(bug, from_models):
                    return replace(poll, reviews=dict(zip(from_models, reviews, strict=True)))
        return poll

    def judgements(self, bug: Bug, merged: Sequence[Candidate]) -> Judgements:
        """How the judges score the best of the merged proposals."""
        best = [candidate.replacement for candidate in merged[:JUDGED]]
        if len(best) < 2:
            return {}
        judgements = {}
        for member in self._remaining():
            with self.leaving_out_if_unavailable(member.name):
                for window, judgement in member.judge(bug, best).items():
                    judgements[member.name, window] = judgement
        return judgements

    @property
    def uses(self) -> tuple[ModelUse, ...]:
        unused = {name: why for name, why in self.stood_aside.items() if name not in self.answered}
        return tuple(ModelUse(name, self.reasons.get(name) or unused.get(name)) for name in self.names)

    def only_quick(self) -> Ensemble:
        """The quick members alone. One that is left out of either ensemble is left out of both."""
        return replace(self, members=[member for member in self.members if member.quick])

    def only_learners(self) -> Ensemble:
        """Likewise, those that can learn from a failed fix."""
        return replace(self, members=[member for member in self._remaining() if member.tries_again])

    def leave_out(self, name: str, reason: str) -> None:
        """Say why, and go on without a member. Raises `CtxError` if it was the last."""
        self.reasons[name] = reason
        if len(self.reasons) == len(self.names):
            raise CtxError(f"{reason}; --models {','.join(registry.BUILT_IN)} needs no model") from None
        notice(reason)

    @contextmanager
    def leaving_out_if_unavailable(self, name: str) -> Iterator[None]:
        try:
            yield
        except ModelUnavailable as problem:
            self.leave_out(name, str(problem))

    def _ballots_of(self, member: Member, bug: Bug) -> list[Ballot]:
        try:
            ballots = member.propose(bug)
        except StandsAside as why:
            self.stood_aside[member.name] = str(why)
            notice(str(why))
            return []
        self.answered.add(member.name)
        return ballots

    def _remaining(self) -> list[Member]:
        return [member for member in self.members if member.name not in self.reasons]


def open_ensemble(chosen: Sequence[str], project: Project, depth: int) -> Ensemble:
    """The chosen members; if there are none, those of the settings, or else the default ones.

    `depth` is the number of proposals wanted from each.
    """
    names = chosen or project.settings.models or registry.default_names()
    ensemble = Ensemble(list(dict.fromkeys(names)))
    for name in ensemble.names:
        with ensemble.leaving_out_if_unavailable(name):
            ensemble.members.append(
                registry.open_member(name, project, depth, alone=len(ensemble.names) == 1)
            )
    return ensemble
