"""Rebuilds the shipped models from a folder of clones. Run by `make models`."""

import argparse
import shutil
from pathlib import Path
from typing import NamedTuple

from benchmarks.clones import PROJECT_LISTS, Pin, read_pins, require_clones
from benchmarks.runner import DEFAULT_RESULTS, PACKAGE, StepRunner, fingerprint_of, plain_exits, short_digest
from ctxrepair.learn.evaluate.task_files import read_rows


class Recipe(NamedTuple):
    arguments: str  # of `git ctx train`
    commits: int  # the most to take from each project
    file: str | None  # that is shipped; None for a model that only another one is built on
    settings: tuple[str, ...] = ()
    builds_on: str | None = None  # the recipe whose `impact` model it uses


# In the order of training, by the name that the `models` column of the project list uses.
RECIPES = {
    "ranker": Recipe("impact", 80, file=None),
    "reranker": Recipe("impact --reranker", 80, "impact.npz", builds_on="ranker"),
    "check": Recipe("check --only methods", 100, "check.npz", builds_on="reranker"),
    "leftovers": Recipe("check --only leftovers", 56, "leftovers.npz", settings=("ctx.history=700",)),
    "lists": Recipe("lists", 36, "lists.npz"),
    "edits": Recipe("edits", 12_000, "edits.npz"),
}


def pins_of_model(lists: Path, model: str) -> list[Pin]:
    if model == "edits":
        return read_pins(lists / "train-edits.csv")
    pins = []
    for row in read_rows(lists / "train-impact-and-check.csv", ("repo", "commit", "models")):
        if model in row["models"].split():
            pins.append(Pin(row["repo"], row["commit"]))
    return pins


def rebuild(runner: StepRunner, lists: Path, commits: dict[str, int], output: Path) -> None:
    all_pins = []
    for model in RECIPES:
        all_pins += pins_of_model(lists, model)
    require_clones(runner.clones, all_pins)

    trained: dict[str, Path] = {}
    for model, recipe in RECIPES.items():
        settings = list(recipe.settings)
        if recipe.builds_on:
            settings.append(f"ctx.impactModel={trained[recipe.builds_on]}")
        trained[model] = train(runner, model, pins_of_model(lists, model), commits[model], settings)

    # Only now, so that an interruption never leaves a check beside a ranker that it was not fitted to.
    output.mkdir(parents=True, exist_ok=True)
    for model, recipe in RECIPES.items():
        if recipe.file:
            shutil.copyfile(trained[model], output / recipe.file)
    if lists == PROJECT_LISTS:  # the recorded failures are of these very projects
        print(runner.script("locator.fit", "--clones", runner.clones, "--output", output / "locator.npz"))
    print(f"The models are in {output}.")


def train(runner: StepRunner, model: str, pins: list[Pin], commits: int, settings: list[str]) -> Path:
    """Returns the model's file, which is named for all that went into it."""
    path = runner.folder / f"{model}-{short_digest(pins, commits, settings)}.npz"
    command: list[str | Path] = ["git"]
    for setting in settings:
        command += ["-c", setting]
    command += [
        "ctx",
        "train",
        *RECIPES[model].arguments.split(),
        "--commits",
        str(commits),
        "--output",
        path,
    ]
    command += runner.pin("training", pins)
    step = runner.run(command)
    summary = step.output.partition(" To use the model:")[0]
    print(f"{model}: {summary} It took {step.cpu_seconds / 60:.1f} CPU minutes.", flush=True)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, required=True, help="holds each project as owner/name")
    parser.add_argument("--results", type=Path, default=DEFAULT_RESULTS, help="for the work in progress")
    parser.add_argument("--output", type=Path, default=PACKAGE / "trained", help="the models' folder")
    parser.add_argument("--lists", type=Path, default=PROJECT_LISTS, help="a folder of other project lists")
    for model, recipe in RECIPES.items():
        parser.add_argument(f"--{model}-commits", type=int, default=recipe.commits, metavar="N")
    options = parser.parse_args()
    commits = {model: getattr(options, f"{model}_commits") for model in RECIPES}
    runner = StepRunner(options.clones, options.results, "models-" + fingerprint_of(PACKAGE, ".py", ".scm"))
    with plain_exits():
        rebuild(runner, options.lists, commits, options.output)


if __name__ == "__main__":
    main()
