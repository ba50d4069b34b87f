"""A chat model of your models.toml on Defects4J's paired bugs: each window alone, all, and with `edits`.

python -m benchmarks.chat CLONES NAME [--bugs 40]
"""

import argparse
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from benchmarks.ensemble import TOPS, alone_in_repositories, example_from, hits
from benchmarks.replayed import paired_defects4j
from benchmarks.runner import plain_exits
from benchmarks.tables import markdown_table
from ctxrepair.fix.ensemble import open_ensemble
from ctxrepair.fix.evidence import FITTED
from ctxrepair.fix.judging import JUDGED
from ctxrepair.fix.merging import Poll
from ctxrepair.learn.train.evidence import MergeExample, fit_weights


def parts_of(poll: Poll, name: str) -> dict[str, Poll]:
    """What the answer would have been with fewer voters."""
    own = [ballot for ballot in poll.ballots if ballot.member == name]
    others = [ballot for ballot in poll.ballots if ballot.member != name]
    parts = {f"{name}, window {ballot.window}": Poll([ballot]) for ballot in own}
    return parts | {f"{name}, all windows": Poll(own), "edits": replace(poll, ballots=others), "both": poll}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path, help="holds each project as owner/name")
    parser.add_argument("name")
    parser.add_argument("--bugs", type=int, default=40, help="a fixed random sample")
    options = parser.parse_args()
    examples: dict[str, list[MergeExample]] = defaultdict(list)
    with plain_exits():
        bugs = random.Random(0).sample(list(paired_defects4j(options.clones)), options.bugs)
        for project, bug, replayed in alone_in_repositories(bugs):
            poll = open_ensemble(["edits", options.name], project, JUDGED).poll(bug)
            for title, part in parts_of(poll, options.name).items():
                examples[title].append(example_from(part, bug, replayed.answer))
    rows = [[title, len(own), *hits(own, FITTED, {})] for title, own in examples.items()]
    print(markdown_table(["Exact matches", "Bugs", *(f"Top {top}" for top in TOPS)], rows))
    print(f"\nThese bugs support the weights {fit_weights(examples['both'])}.")


if __name__ == "__main__":
    main()
