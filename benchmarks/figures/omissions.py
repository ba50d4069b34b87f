"""What the check catches of real omissions."""

from typing import Any

from benchmarks.clones import read_pins
from benchmarks.runner import CHECKOUT, StepRunner
from benchmarks.tables import markdown_table
from ctxrepair.repo.settings import SENSITIVITIES

TASKS = CHECKOUT / "benchmarks" / "tasks" / "omissions.csv"
HEADER = ["Omissions", "Caught by the hook", "Among the ten listed", "Ordinary commits", "False alarms"]


def real_omissions(runner: StepRunner) -> list[str]:
    runner.pin("omissions", read_pins(TASKS))
    run = runner.evaluate("check", TASKS, "--repos", runner.group_folder("omissions"))
    return [
        _table("Sensitivity", {f"`{name}`": run[name] for name in SENSITIVITIES}),
        _table("Kind", run["kinds"]),
        _table("Language", run["languages"]),
    ]


def _table(title: str, summaries: dict[str, dict[str, Any]]) -> str:
    rows = []
    for name, summary in summaries.items():
        found = [summary["omissions"], f"{summary['caught']:.1f}%", f"{summary['listed']:.1f}%"]
        rows.append([name, *found, summary["ordinary_commits"], f"{summary['false_alarms']:.1f}%"])
    return markdown_table([title, *HEADER], rows)
