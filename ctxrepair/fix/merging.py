"""One list of candidates from the ballots of all members and windows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ctxrepair.fix.members.member import Ballot, Bug, Lines
from ctxrepair.fix.report import Vote
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import Tokens, lex, without_breaks

# A generating model's scores mean nothing across windows, so its proposals count by rank. These chances are
# an assumption, steep enough that every window's first choice comes before any window's second.
CHANCE_AT_FIRST_RANK = 0.2
FALL_WITH_RANK = 1.5


@dataclass(frozen=True)
class Candidate:
    replacement: Lines
    chance: float
    votes: tuple[Vote, ...]
    judges: tuple[str, ...] = ()


def merge(bug: Bug, ballots: Sequence[Ballot]) -> list[Candidate]:
    """Each distinct replacement that parses and changes the code, with all who proposed it; best first."""
    syntax = SyntaxCheck(bug)
    spellings = _Spellings(syntax)
    acceptable = {spellings.first_of(bug.text): False}
    chances: dict[Lines, dict[Vote, float]] = {}
    # Calibrated ballots come first, so that their spelling is shown and need not be parsed again.
    for ballot in sorted(ballots, key=lambda ballot: not ballot.calibrated):
        vote = Vote(ballot.member, ballot.window)
        rank = 0
        for proposal in ballot.proposals:
            replacement = spellings.first_of(proposal.replacement)
            if replacement not in acceptable:
                acceptable[replacement] = ballot.calibrated or syntax.passes(replacement)
            if acceptable[replacement]:
                rank += 1
                chance = proposal.score if ballot.calibrated else _chance_at(rank)
                chances.setdefault(replacement, {}).setdefault(vote, chance)

    voters = {Vote(ballot.member, ballot.window) for ballot in ballots}
    window_counts = Counter(voter.member for voter in voters)
    candidates = []
    for replacement, votes in chances.items():
        candidates.append(Candidate(replacement, _joint_chance(votes, window_counts), tuple(votes)))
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


def _chance_at(rank: int) -> float:
    return float(CHANCE_AT_FIRST_RANK / rank**FALL_WITH_RANK)


def _joint_chance(votes: dict[Vote, float], window_counts: Counter[str]) -> float:
    """The chance that some member is right. Its best window counts, and fully when its others agree."""
    by_member: dict[str, list[float]] = {}
    for vote, chance in votes.items():
        by_member.setdefault(vote.member, []).append(chance)
    all_wrong = 1.0
    for member, chances in by_member.items():
        mean = sum(chances) / window_counts[member]
        all_wrong *= 1 - (max(chances) + mean) / 2
    return 1 - all_wrong
