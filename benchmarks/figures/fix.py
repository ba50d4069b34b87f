"""`fix` on real fixes and on QuixBugs."""

import statistics
from pathlib import Path

from benchmarks.clones import pins_of_figure, read_pins
from benchmarks.runner import CHECKOUT, StepRunner
from benchmarks.tables import markdown_table
from ctxrepair.learn.evaluate.fix_cases import LINE, read_cases, select_cases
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


def with_language_model(runner: StepRunner) -> list[str]:
    repos = _pin_projects(runner)
    _pull_language_model(runner)
    sample = ["--kind", LINE, "--sample", str(CASES_FOR_LANGUAGE_MODEL)]
    scores = runner.evaluate("fix", FIXES, "--repos", repos, "--models", "edits,smollm", *sample)["scores"]

    groups = {"`edits` alone": "unjudged"}
    for group in scores:
        if group.endswith(" alone"):  # such as `smollm 20/2 alone`
            groups[f"with {group}"] = group
    groups["reading both windows, the default"] = LINE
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
            seconds.append(runner.run(command, case.folder).cpu_seconds)
        rows.append([f"`{models}`", count, statistics.median(seconds), max(seconds)])
    return [markdown_table(["`--models`", "Cases", "Median CPU seconds", "Slowest"], rows)]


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
