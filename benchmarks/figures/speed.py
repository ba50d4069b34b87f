"""The timings, the calls and the sweep. Each is a script that prints its own table."""

import shutil
from pathlib import Path

from benchmarks.clones import Pin, create_repository, pins_of_figure, require_clones
from benchmarks.runner import StepRunner
from benchmarks.speed import RIVALS

TARGET_FILE = "src/main/java/org/apache/commons/lang3/math/Fraction.java"  # in commons-lang
TARGET = "Fraction#greatestCommonDivisor"
SWEEP_CALLS = 2000


def against_other_tools(runner: StepRunner) -> list[str]:
    (repository,) = runner.pin("evaluation", pins_of_figure("speed"))
    installed = []
    notes = []
    for rival in RIVALS:
        if shutil.which(rival, path=runner.environment["PATH"]):
            installed.append(rival)
        else:
            notes.append(f"{rival} is not installed, so it was left out.")
    return [runner.script("speed", repository, TARGET_FILE, TARGET, "--rivals", *installed), *notes]


def large_projects(runner: StepRunner) -> list[str]:
    pins = pins_of_figure("speed-large")
    repository = _merge_into_one(runner, pins)
    commits = int(runner.git(repository, "rev-list", "--count", "HEAD"))
    (small,) = runner.pin("evaluation", pins_of_figure("speed"))
    beside = ("--beside", small, TARGET_FILE)
    return [
        f"{len(pins)} projects in one, with {commits:,} commits:",
        runner.script("speed", repository, f"commons-lang/{TARGET_FILE}", TARGET, *beside, "--rivals"),
        runner.script("generated_project"),
    ]


def long_history(runner: StepRunner) -> list[str]:
    (repository,) = runner.pin("evaluation", pins_of_figure("speed-history"))
    return [runner.script("consecutive", repository, "src/*.c")]


def servers(runner: StepRunner) -> list[str]:
    (repository,) = runner.pin("evaluation", pins_of_figure("speed"))
    return [runner.script("servers", repository, TARGET_FILE)]


def grammars(runner: StepRunner) -> list[str]:
    return [runner.script("grammars")]


def calls(runner: StepRunner) -> list[str]:
    return [runner.script("calls", *runner.pin("evaluation", pins_of_figure("calls")))]


def certain(runner: StepRunner) -> list[str]:
    return [runner.script("certain", *runner.pin("evaluation", pins_of_figure("certain")))]


def sweep(runner: StepRunner) -> list[str]:
    repositories = runner.pin("evaluation", pins_of_figure("sweep"))
    tally = runner.script("sweep", str(SWEEP_CALLS), *repositories)
    return [f"In {len(repositories)} projects:", tally]


def _merge_into_one(runner: StepRunner, pins: list[Pin]) -> Path:
    """A repository whose last commit merges the projects, each into a folder of its name."""
    require_clones(runner.clones, pins)
    repository = runner.group_folder("merged")
    create_repository(repository, runner.clones, pins, runner.environment)
    listing = ""
    parents = []
    for pin in pins:
        tree = runner.git(repository, "rev-parse", f"{pin.commit}^{{tree}}")
        listing += f"040000 tree {tree}\t{pin.name}\n"
        parents += ["-p", pin.commit]
    root = runner.git(repository, "mktree", stdin=listing)
    author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    commit = runner.git(repository, *author, "commit-tree", *parents, "-m", "Merge the projects", root)
    runner.git(repository, "update-ref", "HEAD", commit)
    return repository
