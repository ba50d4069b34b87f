"""Rebuilds the three shipped models from a folder of clones. Run by `make models`."""

import argparse
import shutil
from pathlib import Path

from benchmarks.clones import PROJECT_LISTS, Pin, read_pins, require_clones
from benchmarks.runner import DEFAULT_RESULTS, PACKAGE, StepRunner, fingerprint_of, plain_exits, short_digest

COMMITS = {"impact": 80, "check": 60, "edits": 12_000}  # the most to take from each project


def rebuild(runner: StepRunner, lists: Path, commits: dict[str, int], output: Path) -> None:
    impact_and_check_pins = read_pins(lists / "train-impact-and-check.csv")
    edits_pins = read_pins(lists / "train-edits.csv")
    require_clones(runner.clones, impact_and_check_pins + edits_pins)

    impact = train(runner, "impact", impact_and_check_pins, commits["impact"])
    # The ranker's chances are among the check's features.
    check = train(runner, "check", impact_and_check_pins, commits["check"], f"ctx.impactModel={impact}")
    edits = train(runner, "edits", edits_pins, commits["edits"])

    # Only now, so that an interruption never leaves a check beside a ranker that it was not fitted to.
    output.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(impact, output / "impact.npz")
    shutil.copyfile(check, output / "check.npz")
    shutil.copyfile(edits, output / "edits.npz")
    print(f"The models are in {output}.")


def train(runner: StepRunner, model: str, pins: list[Pin], commits: int, setting: str | None = None) -> Path:
    """Returns the model's file, which is named for all that went into it."""
    path = runner.folder / f"{model}-{short_digest(pins, commits, setting)}.npz"
    command: list[str | Path] = ["git"]
    if setting:
        command += ["-c", setting]
    command += ["ctx", "train", model, "--commits", str(commits), "--output", path]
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
    for model, count in COMMITS.items():
        parser.add_argument(f"--{model}-commits", type=int, default=count, metavar="N")
    options = parser.parse_args()
    commits = {model: getattr(options, f"{model}_commits") for model in COMMITS}
    runner = StepRunner(options.clones, options.results, "models-" + fingerprint_of(PACKAGE, ".py", ".scm"))
    with plain_exits():
        rebuild(runner, options.lists, commits, options.output)


if __name__ == "__main__":
    main()
