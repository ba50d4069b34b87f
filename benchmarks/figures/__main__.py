"""Measures one published figure again, prints its tables, and saves them as RESULTS/FIGURE.md."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.figures import alexandria, fix, lists, omissions, recent_commits, speed
from benchmarks.runner import (
    CHECKOUT,
    DEFAULT_RESULTS,
    PACKAGE,
    StepRunner,
    fingerprint_of,
    plain_exits,
    short_digest,
)
from benchmarks.tables import markdown_table

Figure = Callable[[StepRunner], list[str]]  # gives paragraphs and tables


def all_figures(data: Path | None) -> dict[str, Figure]:
    """By the name that the Makefile and projects/evaluation.csv use."""
    return {
        "alexandria": partial(alexandria.impact, data),
        "encoders": partial(alexandria.encoders, data),
        "encoder-training": partial(alexandria.encoder_training, data),
        "impact-python": recent_commits.impact_python,
        "check": partial(recent_commits.check, data),
        "lists": lists.tests_and_files,
        "omissions": omissions.real_omissions,
        "certain": speed.certain,
        "languages": recent_commits.languages,
        "fixes": fix.real_fixes,
        "fix-languages": fix.each_language,
        "failures": fix.from_failures,
        "ensemble": fix.replayed_ensemble,
        "fixes-smollm": fix.with_language_model,
        "fix-time": fix.time_of_one_fix,
        "quixbugs": fix.quixbugs,
        "speed": speed.against_other_tools,
        "speed-large": speed.large_projects,
        "speed-history": speed.long_history,
        "servers": speed.servers,
        "grammars": speed.grammars,
        "calls": speed.calls,
        "sweep": speed.sweep,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=all_figures(None))
    parser.add_argument("--clones", type=Path, required=True, help="holds each project as owner/name")
    parser.add_argument("--data", type=Path, help="holds alexandria.csv and athena-ranks.csv")
    parser.add_argument("--results", type=Path, default=DEFAULT_RESULTS)
    options = parser.parse_args()

    program = fingerprint_of(PACKAGE, ".py", ".scm", ".npz")
    lists = fingerprint_of(CHECKOUT / "benchmarks", ".csv")
    fingerprint = short_digest(program, lists)
    runner = StepRunner(options.clones, options.results, f"figures-{fingerprint}")
    with plain_exits():
        tables = all_figures(options.data)[options.figure](runner)

    report = "\n\n".join([f"# {options.figure}", *tables])
    print(report)
    costs = [(f"`{step.title}`", step.cpu_seconds) for step in runner.steps]
    appendix = markdown_table([f"Command, saved in runs/{runner.folder.name}", "CPU seconds"], costs)
    (runner.results / f"{options.figure}.md").write_text(f"{report}\n\n{appendix}\n")


if __name__ == "__main__":
    main()
