"""The figures that replay the last commits of each listed project."""

from pathlib import Path

from benchmarks.clones import Pin, pins_of_figure
from benchmarks.figures import alexandria
from benchmarks.figures.impact_tables import Json, calibration_table, measures_cell, pooled, weighted_mean
from benchmarks.runner import StepRunner, side_by_side
from benchmarks.tables import markdown_table
from ctxrepair.repo.settings import SENSITIVITIES

IMPACT = "impact --commits 60 --encoder lexical"
ATHENA = f"{IMPACT} --ranker athena"
CHECK = "check --commits 200"


def impact_python(runner: StepRunner) -> list[str]:
    pins = pins_of_figure("impact-python")
    learned_runs = _evaluate_each(runner, pins, IMPACT)
    learned = [run["whole"] for run in learned_runs]
    athena = [run["whole"] for run in _evaluate_each(runner, pins, ATHENA)]

    rows = []
    for pin, of_learned, of_athena in zip(pins, learned, athena, strict=True):
        rows.append([pin.label, *_impact_cells(of_learned, of_athena)])
    rows.append(["All", *_impact_cells(pooled(learned), pooled(athena))])
    return [
        markdown_table(["Project", "Tasks", "`git ctx impact`", "`--ranker athena`"], rows),
        calibration_table("The five Python projects", learned_runs),
    ]


def languages(runner: StepRunner) -> list[str]:
    pins = pins_of_figure("languages")
    learned_runs = _evaluate_each(runner, pins, IMPACT)
    athena_runs = _evaluate_each(runner, pins, ATHENA)

    rows = []
    for pin, learned, athena in zip(pins, learned_runs, athena_runs, strict=True):
        rows.append([pin.language, pin.label, *_impact_cells(learned["whole"], athena["whole"])])
    return [markdown_table(["Language", "Project", "Tasks", "`impact`", "`--ranker athena`"], rows)]


def check(data: Path | None, runner: StepRunner) -> list[str]:
    """False alarms come from each project's last commits, and what is caught from Alexandria's."""
    tasks = alexandria.task_arguments(data, runner)
    pins = pins_of_figure("check") + pins_of_figure("languages")
    project_runs = _evaluate_each(runner, pins, CHECK)
    benchmark_run = runner.evaluate("check", *tasks)

    rows = []
    for sensitivity in SENSITIVITIES:
        projects = [run[sensitivity] for run in project_runs]
        false_alarms = weighted_mean(projects, "spoke", "commits")
        worst = max(project["spoke"] for project in projects)
        caught = benchmark_run[sensitivity]["caught"]
        precision = benchmark_run[sensitivity]["precision"]
        alone = benchmark_run["alone"][sensitivity]["caught"]
        cells = [f"{share:.1f}%" for share in (false_alarms, worst, caught, alone)]
        rows.append([f"`{sensitivity}`", *cells, f"{precision:.0f}%"])
    header = [
        "Sensitivity",
        "False alarms",
        "In the worst project",
        "Caught",
        "Alone in its file",
        "Precision",
    ]
    normal = benchmark_run["normal"]
    return [
        markdown_table(header, rows),
        f"Of Alexandria's {normal['commits']} commits, {normal['spoke']:.1f}% draw a warning at `normal`.",
        _check_by_language(pins, project_runs),
    ]


def _check_by_language(pins: list[Pin], runs: list[Json]) -> str:
    """At `normal`, on the projects' own last commits."""
    runs_by_language: dict[str, list[Json]] = {}
    for pin, run in zip(pins, runs, strict=True):
        runs_by_language.setdefault(pin.language, []).append(run)

    rows = []
    for language, of_language in runs_by_language.items():
        summaries = [run["normal"] for run in of_language]
        false_alarms = weighted_mean(summaries, "spoke", "commits")
        caught = weighted_mean(summaries, "caught", "commits_with_hidden")
        alone = weighted_mean([run["alone"]["normal"] for run in of_language], "caught", "commits")
        cells = [f"{share:.1f}%" for share in (false_alarms, caught, alone)]
        rows.append([language, sum(summary["commits"] for summary in summaries), *cells])
    return markdown_table(["Language", "Commits", "False alarms", "Caught", "Alone in its file"], rows)


def _evaluate_each(runner: StepRunner, pins: list[Pin], arguments: str) -> list[Json]:
    def evaluate_in(folder: Path) -> Json:
        return runner.evaluate(*arguments.split(), cwd=folder)

    return side_by_side(evaluate_in, runner.pin("evaluation", pins))


def _impact_cells(learned: Json, athena: Json) -> list[object]:
    return [learned["tasks"], measures_cell(learned), measures_cell(athena)]
