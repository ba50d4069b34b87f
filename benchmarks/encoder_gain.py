"""Athena's method with one encoder and then with another, compared task by task."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from benchmarks.figures.impact_tables import measures_cell
from benchmarks.runner import plain_exits
from benchmarks.tables import markdown_table
from ctxrepair.impact.athena import HOPS
from ctxrepair.impact.ranker import RankingOptions
from ctxrepair.learn.evaluate.change_sets import read_change_sets
from ctxrepair.learn.evaluate.harness import TaskFile
from ctxrepair.learn.evaluate.impact import OUTER, WHOLE, ImpactOutcome, evaluate
from ctxrepair.learn.evaluate.impact_figures import summarise

PROPAGATION = {"With propagation": HOPS, "Without propagation": 0}


def comparison_table(title: str, before: Sequence[ImpactOutcome], after: Sequence[ImpactOutcome]) -> str:
    measures_before = {outcome.task: outcome.measures for outcome in before if outcome.scope == WHOLE}
    figures = {"Before": summarise(before, {}), "After": summarise(after, measures_before)}
    rows = []
    for name, own in figures.items():
        rows.append([name, *(measures_cell(asdict(own.by_scope[scope])) for scope in (WHOLE, OUTER))])
    for gain in figures["After"].gains:
        interval = f"{gain.low:+.1f} to {gain.high:+.1f}"
        rows.append([f"Gain in {gain.measure}", f"{gain.gain:+.1f} ({interval})", ""])
    return markdown_table([f"{title}: mRR / mAP / HIT@10", WHOLE, OUTER], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--project", action="append", default=[])
    parser.add_argument("--before", required=True, help="as `--encoder` takes it")
    parser.add_argument("--after", required=True)
    options = parser.parse_args()

    suites = read_change_sets(TaskFile(options.tasks, options.repos, options.project))
    for title, hops in PROPAGATION.items():
        before = evaluate(suites, RankingOptions("athena", options.before, hops=hops), ablate=False)
        after = evaluate(suites, RankingOptions("athena", options.after, hops=hops), ablate=False)
        print(comparison_table(title, before, after), end="\n\n")


if __name__ == "__main__":
    with plain_exits():
        main()
