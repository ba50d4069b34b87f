"""Rebuilds the three shipped models from a folder of clones. Run by `make models`."""

import argparse
import shutil
from pathlib import Path

from benchmarks.clones import PROJECT_LISTS, read_pins, require_clones
from benchmarks.runner import DEFAULT_RESULTS, PACKAGE, Runner, fingerprint_of
from ctxrepair.errors import CtxError
from ctxrepair.store.cache import digest

# The most commits to take from each project. The check comes after `impact`, whose chances are its features.
COMMITS = {"impact": 80, "check": 60, "edits": 12_000}
PROJECT_LIST = {
    "impact": "train-impact-and-check.csv",
    "check": "train-impact-and-check.csv",
    "edits": "train-edits.csv",
}


def rebuild(clones: Path, results: Path, lists: Path, commits: dict[str, int], output: Path) -> None:
    pins = {model: read_pins(lists / name) for model, name in PROJECT_LIST.items()}
    recipe = digest(fingerprint_of([".py", ".scm"]), pins, commits)
    runner = Runner(clones, results, f"models-{recipe[:10]}")
    require_clones(runner.clones, pins["impact"] + pins["edits"])

    built = {model: runner.folder / f"{model}.npz" for model in COMMITS}
    for model, path in built.items():
        command: list[str | Path] = ["git"]
        if model == "check":
            command += ["-c", f"ctx.impactModel={built['impact']}"]
        command += ["ctx", "train", model, "--commits", str(commits[model]), "--output", path]
        step = runner.run(command + list(runner.pin("training", pins[model])))
        summary = step.output.partition(" To use the model:")[0]
        print(f"{model}: {summary} It took {step.cpu_seconds / 60:.1f} CPU minutes.", flush=True)

    # Only now, so that an interruption never leaves a check beside a ranker that it was not fitted to.
    output.mkdir(parents=True, exist_ok=True)
    for path in built.values():
        shutil.copyfile(path, output / path.name)
    print(f"The models are in {output}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, required=True, help="holds each project as owner/name")
    parser.add_argument("--results", type=Path, default=DEFAULT_RESULTS, help="for the work in progress")
    parser.add_argument("--output", type=Path, default=PACKAGE / "trained", help="the models' folder")
    parser.add_argument("--lists", type=Path, default=PROJECT_LISTS, help="a folder of other project lists")
    for model, count in COMMITS.items():
        parser.add_argument(f"--{model}-commits", type=int, default=count, metavar="N")
    options = parser.parse_args()
    commits = {model: getattr(options, f"{model}_commits") for model in COMMITS}
    try:
        rebuild(options.clones, options.results, options.lists, commits, options.output)
    except CtxError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
