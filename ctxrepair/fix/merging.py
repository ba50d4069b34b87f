"""One list of candidates from the ballots of all members and windows. `evidence` says what each is worth."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ctxrepair.fix.evidence import TYPICAL_REVIEW, Evidence
from ctxrepair.fix.members.member import Ballot, Bug, Lines, Proposal, Review
from ctxrepair.fix.report import Vote
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import Tokens, lex, without_breaks

NO_REVIEW = Review(TYPICAL_REVIEW, is_sound=True)


@dataclass(frozen=True)
class Candidate:
    replacement: Lines
    chance: float
    votes: tuple[Vote, ...]
    judges: tuple[str, ...] = ()


@dataclass(frozen=True)
class Poll:
    """All that the members say about a bug. Each candidate is valid, and has one spelling on all ballots."""

    ballots: list[Ballot]
    reviews: Mapping[Lines, Review] = field(default_factory=dict)

    def votes(self) -> dict[Lines, tuple[Vote, ...]]:
        """Who proposed each candidate. The candidates are in the order of the rows of `evidence`."""
        votes: dict[Lines, dict[Vote, None]] = {}
        for ballot in self.ballots:
            for proposal in ballot.proposals:
                votes.setdefault(proposal.replacement, {})[Vote(ballot.member, ballot.window)] = None
        return {replacement: tuple(voters) for replacement, voters in votes.items()}

    def from_models(self) -> list[Lines]:
        """The candidates that want a review."""
        return list(Poll([ballot for ballot in self.ballots if not ballot.calibrated]).votes())

    def evidence(self) -> Evidence:
        votes = self.votes()
        rows = {replacement: row for row, replacement in enumerate(votes)}
        weights = {ballot.member: ballot.weight for ballot in self.ballots if not ballot.calibrated}
        models = tuple(weights)
        calibrated = np.zeros(len(rows))
        best_rank = np.full((len(rows), len(models)), np.inf)
        for ballot in self.ballots:
            for rank, proposal in enumerate(ballot.proposals, 1):
                row = rows[proposal.replacement]
                if ballot.calibrated:
                    calibrated[row] = max(calibrated[row], proposal.score)
                else:
                    column = models.index(ballot.member)
                    best_rank[row, column] = min(best_rank[row, column], rank)
        reviews = [self.reviews.get(replacement, NO_REVIEW) for replacement in votes]
        return Evidence(
            calibrated=calibrated,
            review=np.array([review.chance for review in reviews]),
            unsound=np.array([not review.is_sound for review in reviews]),
            models=models,
            weights=np.array(list(weights.values())),
            best_rank=np.where(np.isinf(best_rank), 1, best_rank),
            window_share=self._window_shares(list(votes.values()), models),
        )

    def _window_shares(self, votes: list[tuple[Vote, ...]], models: tuple[str, ...]) -> np.ndarray:
        voters = {Vote(ballot.member, ballot.window) for ballot in self.ballots}
        window_counts = Counter(voter.member for voter in voters)
        shares = np.zeros((len(votes), len(models)))
        for row, own_votes in enumerate(votes):
            for vote in own_votes:
                if vote.member in models:
                    shares[row, models.index(vote.member)] += 1 / window_counts[vote.member]
        return shares


def count_ballots(bug: Bug, ballots: Sequence[Ballot]) -> Poll:
    """Keeps each distinct replacement that parses and changes the code."""
    syntax = SyntaxCheck(bug)
    spellings = _Spellings(syntax)
    acceptable = {spellings.first_of(bug.text): False}
    counted = []
    # Calibrated ballots come first, so that their spelling is shown and need not be parsed again.
    for ballot in sorted(ballots, key=lambda ballot: not ballot.calibrated):
        kept: dict[Lines, Proposal] = {}
        for proposal in ballot.proposals:
            replacement = spellings.first_of(proposal.replacement)
            if replacement not in acceptable:
                acceptable[replacement] = ballot.calibrated or syntax.passes(replacement)
            if acceptable[replacement]:
                kept.setdefault(replacement, replace(proposal, replacement=replacement))
        counted.append(replace(ballot, proposals=list(kept.values())))
    return Poll(counted)


def merge(poll: Poll) -> list[Candidate]:
    """Best first. The chances add up to 1 at most."""
    chances = poll.evidence().chances().tolist()
    candidates = []
    for (replacement, votes), chance in zip(poll.votes().items(), chances, strict=True):
        candidates.append(Candidate(replacement, chance, votes))
    return sorted(candidates, key=lambda candidate: -candidate.chance)


def significant_tokens(bug: Bug, lines: Lines) -> Tokens:
    """The tokens of a replacement, and its indentation where that has meaning."""
    language = language_named(bug.language)
    tokens = lex(language, lines)
    if language.indented:
        return tokens
    return without_breaks(tokens)


@dataclass
class _Spellings:
    """Tells which replacements differ only in comments and spacing."""

    syntax: SyntaxCheck
    by_tokens: dict[Tokens, list[Lines]] = field(default_factory=dict)

    def first_of(self, lines: Lines) -> Lines:
        """The first replacement seen that means the same as this one."""
        same_tokens = self.by_tokens.setdefault(significant_tokens(self.syntax.bug, lines), [])
        # The same tokens may mean something else all the same, as with a line's end after `return`.
        for earlier in same_tokens:
            if self.syntax.means_the_same(lines, earlier):
                return earlier
        same_tokens.append(lines)
        return lines
