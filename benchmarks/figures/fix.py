"""`fix` on real fixes and on QuixBugs."""

import statistics
from pathlib import Path

from benchmarks import replayed
from benchmarks.clones import Pin, pins_of_figure, read_pins, require_clones
from benchmarks.locator.defects4j import TRIGGERS, usable_rows
from benchmarks.runner import CHECKOUT, StepRunner, side_by_side
from benchmarks.tables import markdown_table
from ctxrepair.learn.evaluate.fix_cases import HUNK, LINE, read_cases, select_cases
from ctxrepair.learn.evaluate.harness import TaskFile

FIXES = CHECKOUT / "benchmarks/tasks/fixes.csv"

# The manual's name of each row, with the group of `eval fix` that it shows.
ROWS = {
    "One line of code": "line",
    "of those, Java": "java",
    "Python": "python",
    "a single token": "single token",
    "One line, only a string": "string",
    "Any other hunk, up to five lines each way": "hunk",
}
FIXES_PER_LANGUAGE = 150
CASES_FOR_LANGUAGE_MODEL = 500
CASES_TIMED = {"edits": 40, "edits,smollm": 8}


def real_fixes(runner: StepRunner) -> list[str]:
    run = runner.evaluate("fix", FIXES, "--repos", _pin_projects(runner), "--models", "edits")
    rows = []
    for name, group in ROWS.items():
        score = run["scores"][group]
        rows.append([name, score["cases"], score["top_1"], score["top_5"], score["top_20"]])
    chances = ["Chance shown"]
    right = ["Right"]
    for band in run["calibration"]:
        chances.append(band["chance"])
        right.append(f"{band['right']:.0f}%")
    return [
        markdown_table(["`edits`, per cent", "Cases", "Top 1", "Top 5", "Top 20"], rows),
        markdown_table(chances, [right]),
    ]


def each_language(runner: StepRunner) -> list[str]:
    pins = pins_of_figure("fix-languages")
    folders = runner.pin("evaluation", pins)

    def scores_in(folder: Path) -> dict[str, dict[str, float]]:
        run = runner.evaluate("fix", "--models", "edits", "--commits", str(FIXES_PER_LANGUAGE), cwd=folder)
        return dict(run["scores"])

    rows = []
    for pin, scores in zip(pins, side_by_side(scores_in, folders), strict=True):
        line, hunk = scores[LINE], scores[HUNK]
        of_lines = [line["cases"], line["top_1"], line["top_5"], line["top_20"]]
        rows.append([pin.language, pin.label, *of_lines, hunk["cases"], hunk["top_5"]])
    heading = ["Per cent", "Project", "One line", "Top 1", "Top 5", "Top 20", "Other hunks", "Top 5"]
    return [markdown_table(heading, rows)]


def from_failures(runner: StepRunner) -> list[str]:
    projects = [Pin(row["repo"], row["fixed_commit"]) for row in usable_rows()]
    require_clones(runner.clones, [*projects, TRIGGERS, replayed.DEFECTS4J])
    return [runner.script(f"locator.{name}", runner.clones) for name in ("defects4j", "whole_job")]


def replayed_ensemble(runner: StepRunner) -> list[str]:
    require_clones(runner.clones, [replayed.CANDIDATES, replayed.DEFECTS4J, replayed.HUMANEVAL])
    return [runner.script("ensemble", runner.clones)]


def with_language_model(runner: StepRunner) -> list[str]:
    repos = _pin_projects(runner)
    _pull_language_model(runner)
    sample = ["--kind", LINE, "--sample", str(CASES_FOR_LANGUAGE_MODEL)]
    scores = runner.evaluate("fix", FIXES, "--repos", repos, "--models", "edits,smollm", *sample)["scores"]

    groups = {"`edits` alone": "unjudged"}
    for group in scores:
        if group.endswith(" alone"):  # such as `smollm 20/2 alone`
            groups[f"with {group}"] = group
    groups["reading both windows"] = LINE
    rows = []
    for name, group in groups.items():
        rows.append([name, scores[group]["top_1"], scores[group]["top_5"]])
    return [markdown_table([f"On the same {CASES_FOR_LANGUAGE_MODEL} cases", "Top 1", "Top 5"], rows)]


def time_of_one_fix(runner: StepRunner) -> list[str]:
    all_cases = read_cases(TaskFile(FIXES, _pin_projects(runner)))
    _pull_language_model(runner)
    rows = []
    for models, count in CASES_TIMED.items():
        seconds = []
        for case in select_cases(all_cases, [LINE], count):
            place = f"{case.path}:{case.hunk.old_start}"
            command = ["git", "ctx", "fix", place, "--rev", case.parent, "--models", models]
            runner.run([*command, "--json"], case.folder)  # warms the cache
            seconds.append(runner.run(command, case.folder).cpu_seconds)
        ninth_decile = statistics.quantiles(seconds, n=10, method="inclusive")[-1]
        rows.append([f"`{models}`", count, statistics.median(seconds), ninth_decile, max(seconds)])
    heading = ["`--models`", "Cases", "Median CPU seconds", "Ninth decile", "Slowest"]
    return [markdown_table(heading, rows)]


def quixbugs(runner: StepRunner) -> list[str]:
    (repository,) = runner.pin("evaluation", pins_of_figure("quixbugs"))
    built_in = runner.script("quixbugs", repository, "--search")
    _pull_language_model(runner)
    return [built_in, runner.script("quixbugs", repository, "--models", "edits,smollm")]


def _pin_projects(runner: StepRunner) -> Path:
    runner.pin("fixes", read_pins(FIXES))
    return runner.group_folder("fixes")


def _pull_language_model(runner: StepRunner) -> None:
    runner.run(["git", "ctx", "models", "pull", "smollm"])
