"""The JSON of `git ctx eval impact`, pooled over projects and laid out as the manual has it."""

from collections.abc import Sequence
from typing import Any

from benchmarks.tables import markdown_table

Json = dict[str, Any]

MEASURES = ("mrr", "map", "hit_at_10")
# The manual's bands of scores, each with the program's bands that it joins.
SCORE_BANDS = {
    "Under 5%": ("0%-2%", "2%-5%"),
    "5 to 10%": ("5%-10%",),
    "10 to 20%": ("10%-20%",),
    "20 to 40%": ("20%-40%",),
    "40 to 60%": ("40%-60%",),
    "Over 60%": ("60%-100%",),
}


def measures_cell(summary: Json, measures: Sequence[str] = MEASURES) -> str:
    """Such as `71.0 / 45.4 / 91.0`."""
    return " / ".join(f"{summary[measure]:.1f}" for measure in measures)


def weighted_mean(records: Sequence[Json], value: str, weight: str) -> float:
    total = 0.0
    total_weight = 0
    for record in records:
        total += record[value] * record[weight]
        total_weight += record[weight]
    return total / total_weight


def pooled(summaries: Sequence[Json]) -> Json:
    """As if their tasks had been one run."""
    summary: Json = {"tasks": sum(part["tasks"] for part in summaries)}
    for measure in MEASURES:
        summary[measure] = weighted_mean(summaries, measure, "tasks")
    return summary


def calibration_table(name: str, runs: Sequence[Json]) -> str:
    bands = []
    for run in runs:
        bands += run["calibration"]
    row = [name]
    for labels in SCORE_BANDS.values():
        joined = [band for band in bands if band["scores"] in labels]
        if joined:
            row.append(f"{weighted_mean(joined, 'changed', 'results'):.0f}%")
        else:
            row.append("")
    return markdown_table(["Score", *SCORE_BANDS], [row])
