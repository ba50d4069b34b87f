"""Replays published models' candidates as members, through the real merge, beside `edits`.

    python -m benchmarks.ensemble CLONES

What evidence is worth, and each model's weight, are fitted on HumanEval-Java. The table is of Defects4J.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.replayed import ReplayedBug, humaneval, paired_defects4j
from benchmarks.runner import plain_exits
from benchmarks.tables import markdown_table
from ctxrepair.feedback import quiet
from ctxrepair.fix.ensemble import Ensemble
from ctxrepair.fix.evidence import FITTED, Worth
from ctxrepair.fix.judging import JUDGED
from ctxrepair.fix.members.edits.engine import EditsMember
from ctxrepair.fix.members.member import Ballot, Bug, Lines, Member, Proposal
from ctxrepair.fix.members.replacements import as_replacement
from ctxrepair.fix.merging import Poll, significant_tokens
from ctxrepair.fix.patch import read_source
from ctxrepair.index.project import Project, open_project
from ctxrepair.learn.train.evidence import MergeExample, fit_weights, fit_worth
from ctxrepair.models.spec import CAUTIOUS_WEIGHT

UNIT = "codet5_base"  # its weight is 1
ALWAYS_WRONG = "always wrong"  # the unit's candidates, without the right one
# Nobody has published one model's candidates through several windows. Three sizes of it stand in for them.
WINDOWS = {"three CodeT5s as windows": ("codet5_small", "codet5_base", "codet5_large")}

Lineup = tuple[str, ...]  # the members beside `edits`
FITTED_LINEUPS: tuple[Lineup, ...] = (
    ("codet5_small",),
    ("codet5_base",),
    ("incoder_6B",),
    ("codet5_base", "plbart_large", "codegen_2B"),
    tuple(WINDOWS),
)
SHOWN_LINEUPS: tuple[Lineup, ...] = ((), *FITTED_LINEUPS, (ALWAYS_WRONG,))
TOPS = (1, 5, 10)

Examples = dict[Lineup, list[MergeExample]]


@dataclass
class Replay(Member):
    name: str
    replayed: ReplayedBug

    def propose(self, bug: Bug) -> list[Ballot]:
        ballots = []
        for model in WINDOWS.get(self.name, [UNIT if self.name == ALWAYS_WRONG else self.name]):
            replacements = [as_replacement(bug, text) for text in self.replayed.written[model]]
            if self.name == ALWAYS_WRONG:
                replacements = [each for each in replacements if not is_same(bug, each, self.replayed.answer)]
            proposals = [Proposal(lines, -rank) for rank, lines in enumerate(replacements)]
            ballots.append(Ballot(self.name, proposals, window=model))
        return ballots


class RememberingEdits(EditsMember):
    """It is asked about one bug, once for each lineup."""

    ballots: list[Ballot] | None = None

    def propose(self, bug: Bug) -> list[Ballot]:
        self.ballots = self.ballots or super().propose(bug)
        return self.ballots


def is_same(bug: Bug, first: Lines, second: Lines) -> bool:
    """Whitespace and comments do not count."""
    return significant_tokens(bug, first) == significant_tokens(bug, second)


def alone_in_repositories(bugs: Iterable[ReplayedBug]) -> Iterator[tuple[Project, Bug, ReplayedBug]]:
    for replayed in bugs:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, replayed.file_name).write_bytes(replayed.content)
            commit = "git init && git add . && git -c user.name=B -c user.email=b@example.com commit -m Add"
            subprocess.run(["sh", "-c", commit], cwd=folder, check=True, capture_output=True)
            project = open_project(Path(folder))
            file = read_source(project.snapshot("HEAD"), replayed.file_name, on_disk=False)
            yield project, file.bug(replayed.line, replayed.end_line, insert=False), replayed


def example_from(poll: Poll, bug: Bug, answer: Lines) -> MergeExample:
    right = [is_same(bug, replacement, answer) for replacement in poll.votes()]
    return MergeExample(poll.evidence(), np.array(right, bool))


def collect(bugs: Iterable[ReplayedBug], lineups: Sequence[Lineup]) -> Examples:
    examples: Examples = {lineup: [] for lineup in lineups}
    for project, bug, replayed in alone_in_repositories(bugs):
        edits = RememberingEdits(project, JUDGED)
        for lineup in lineups:
            members = [edits, *(Replay(name, replayed) for name in lineup)]
            poll = Ensemble([member.name for member in members], members).poll(bug)
            examples[lineup].append(example_from(poll, bug, replayed.answer))
    return examples


def hits(examples: Sequence[MergeExample], worth: Worth, weights: dict[str, float]) -> list[int]:
    """How many have the right candidate among the first 1, 5 and 10."""
    ranks = []
    for example in examples:
        own = np.array([weights.get(name, CAUTIOUS_WEIGHT) for name in example.evidence.models])
        order = np.argsort(-example.evidence.chances(worth, own), kind="stable")
        ranks += (np.flatnonzero(example.right[order])[:1] + 1).tolist()
    return [sum(rank <= top for rank in ranks) for top in TOPS]


def report(fitting: Examples, measured: Examples) -> str:
    all_fitting = [example for examples in fitting.values() for example in examples]
    weights = fit_weights(all_fitting)
    rows = []
    for lineup, examples in measured.items():
        own_weights = ", ".join(f"{weights[name]:.2g}" for name in lineup if name in weights)
        cells = [" / ".join(map(str, hits(examples, FITTED, each))) for each in ({}, weights)]
        rows.append([" + ".join(["edits", *lineup]), cells[0], own_weights, cells[1] if own_weights else ""])
    header = ["Top 1 / 5 / 10", "At the default weight", "Fitted weights", "At those"]
    return f"Fitted now: {fit_worth(all_fitting, UNIT)}\nIn use: {FITTED}\n\n{markdown_table(header, rows)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="holds each project as owner/name")
    clones = parser.parse_args().clones
    with plain_exits(), quiet():
        fitting = collect(humaneval(clones), FITTED_LINEUPS)
        print(report(fitting, collect(paired_defects4j(clones), SHOWN_LINEUPS)))


if __name__ == "__main__":
    main()
