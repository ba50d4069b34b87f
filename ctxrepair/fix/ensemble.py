"""One ranking from those of the members."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.feedback import notice
from ctxrepair.fix.members.edits import engine
from ctxrepair.fix.members.member import Ballot, Bug, Lines, Member
from ctxrepair.fix.report import ModelUse, Vote
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.index.project import Project
from ctxrepair.store.forest import shares
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import Tokens, lex, without_breaks

T = TypeVar("T")

# A generating model's scores mean nothing across windows, so its proposals count by rank. These chances are
# an assumption, steep enough that every window's first choice comes before any window's second.
CHANCE_AT_FIRST_RANK, FALL_WITH_RANK = 0.2, 1.5

JUDGED = 20  # how many of the best the judges read
# Fitted, for smollm, to fixes of training projects that the ranker had not seen.
JUDGE_WEIGHT, CREDIT_PER_TOKEN = 0.12, 0.2


@dataclass(frozen=True)
class Candidate:
    replacement: Lines
    chance: float
    votes: tuple[Vote, ...]
    judges: tuple[str, ...] = ()


Meaning = tuple[Tokens, int]  # equal for replacements that differ only in comments and spacing
Verdicts = dict[Vote, list[float]]  # for each judge and window, a log-probability for each candidate


@dataclass
class Ensemble:
    """A member that cannot be had is named once and left out, and the rest answer."""

    names: list[str]
    members: list[Member] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)

    @property
    def uses(self) -> tuple[ModelUse, ...]:
        return tuple(ModelUse(name, self.reasons.get(name)) for name in self.names)

    def candidates(self, bug: Bug) -> list[Candidate]:
        merged = self.proposals(bug)
        return blend(bug, merged, self.verdicts(bug, merged))

    def proposals(self, bug: Bug) -> list[Candidate]:
        asked = self._ask(lambda member: member.propose(bug))
        return merge(bug, [ranking for rankings in asked.values() for ranking in rankings])

    def verdicts(self, bug: Bug, merged: Sequence[Candidate]) -> Verdicts:
        best = [candidate.replacement for candidate in merged[:JUDGED]]
        asked = self._ask(lambda member: member.judge(bug, best)) if len(best) > 1 else {}
        return {(name, window): scores for name, each in asked.items() for window, scores in each.items()}

    def leave_out(self, name: str, error: ModelUnavailable) -> None:
        self.reasons[name] = str(error)
        if len(self.reasons) == len(self.names):
            raise CtxError(f"{error}; --models {engine.NAME} needs no download") from None
        notice(str(error))

    def _ask(self, question: Callable[[Member], T]) -> dict[str, T]:
        answers = {}
        for member in (member for member in self.members if member.name not in self.reasons):
            try:
                answers[member.name] = question(member)
            except ModelUnavailable as error:
                self.leave_out(member.name, error)
        return answers


def open_ensemble(chosen: Sequence[str], project: Project, depth: int) -> Ensemble:
    """The chosen members; if there are none, those of the settings, or else the default ones."""
    settings = project.settings
    names = list(dict.fromkeys(chosen or settings.models))
    if names == [engine.NAME]:
        return Ensemble(names, [engine.EditsMember(project, depth)])

    from ctxrepair.fix.members.neural import default_members, load_member

    ensemble = Ensemble(names or [engine.NAME, *default_members()])
    for name in ensemble.names:
        try:
            ensemble.members.append(
                engine.EditsMember(project, depth) if name == engine.NAME else load_member(name, settings)
            )
        except ModelUnavailable as error:
            ensemble.leave_out(name, error)
    return ensemble


@dataclass
class _Meanings:
    """Replacements with the same tokens may differ all the same, as by a line's end after `return`."""

    syntax: SyntaxCheck
    known: dict[Tokens, list[Lines]] = field(default_factory=dict)

    def of(self, lines: Lines) -> Meaning:
        tokens = essence(self.syntax.bug, lines)
        alike = self.known.setdefault(tokens, [])
        for number, other in enumerate(alike):
            if self.syntax.means_the_same(lines, other):
                return tokens, number
        alike.append(lines)
        return tokens, len(alike) - 1


def merge(bug: Bug, rankings: Sequence[Ballot]) -> list[Candidate]:
    """Each distinct replacement that parses and changes the code, with everyone who proposed it."""
    syntax = SyntaxCheck(bug)
    meanings = _Meanings(syntax)
    texts: dict[Meaning, Lines | None] = {meanings.of(bug.text): None}
    votes: dict[Meaning, dict[Vote, float]] = {}
    for ranking in sorted(rankings, key=lambda ranking: ranking.member != engine.NAME):
        built_in, rank = ranking.member == engine.NAME, 0
        for proposal in ranking.proposals:
            key = meanings.of(proposal.replacement)
            if key not in texts:
                texts[key] = proposal.replacement if built_in or syntax.passes(proposal.replacement) else None
            if texts[key] is not None:
                rank += 1
                chance = proposal.score if built_in else CHANCE_AT_FIRST_RANK / rank**FALL_WITH_RANK
                votes.setdefault(key, {}).setdefault((ranking.member, ranking.window), chance)

    voters = {(ranking.member, ranking.window) for ranking in rankings}
    merged = [
        Candidate(texts[key] or (), _joint_chance(each, voters), tuple(each)) for key, each in votes.items()
    ]
    return sorted(merged, key=lambda candidate: -candidate.chance)


def blend(bug: Bug, merged: list[Candidate], verdicts: Verdicts) -> list[Candidate]:
    """The judges share out anew the chance that the best candidates have between them."""
    if not verdicts:
        return merged
    best = merged[:JUDGED]
    own = np.array([candidate.chance for candidate in best])
    # A language model finds a longer text less likely, whatever it says.
    lengths = np.array([len(essence(bug, candidate.replacement)) for candidate in best])
    opinion = np.mean(list(verdicts.values()), axis=0)
    scores = np.log(own + 1e-9) + JUDGE_WEIGHT * opinion + CREDIT_PER_TOKEN * lengths
    judges = tuple(dict.fromkeys(name for name, _ in verdicts))
    judged = [
        replace(candidate, chance=chance, judges=judges)
        for candidate, chance in zip(best, (shares(scores) * own.sum()).tolist(), strict=True)
    ]
    judged.sort(key=lambda candidate: -candidate.chance)
    return judged + [replace(each, chance=min(each.chance, judged[-1].chance)) for each in merged[JUDGED:]]


def essence(bug: Bug, lines: Lines) -> Tokens:
    """The tokens of a replacement, and its indentation where it has meaning."""
    tokens = lex(language_named(bug.language), lines)
    return tokens if language_named(bug.language).indented else without_breaks(tokens)


def _joint_chance(votes: dict[Vote, float], voters: set[Vote]) -> float:
    """A member's best window counts, and counts fully when its other windows agree."""
    missed = 1.0
    for member in dict.fromkeys(name for name, _ in votes):
        own = [chance for (name, _), chance in votes.items() if name == member]
        missed *= 1 - (max(own) + sum(own) / sum(name == member for name, _ in voters)) / 2
    return 1 - missed
