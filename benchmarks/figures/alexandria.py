"""`impact` on Athena's benchmark."""

from pathlib import Path

from benchmarks.clones import PROJECT_LISTS, read_pins
from benchmarks.figures.impact_tables import Json, calibration_table, measures_cell
from benchmarks.runner import StepRunner
from benchmarks.tables import markdown_table

SCOPES = ("whole", "inner", "outer")
SMALL_PROJECTS = ("commons-beanutils", "commons-codec", "commons-digester", "commons-io", "commons-validator")

# The manual's name of each row, with the variant of `--ablate` that it shows.
OTHER_RANKERS = {
    "`--no-history`": "no history",
    "`--ranker athena`": "athena",
    "`--ranker athena --hops 0`": "athena, no propagation",
}
EVIDENCE = {
    "Look-alike code": "no look-alike",
    "Rare names": "no vocabulary",
    "Shared fields": "no fields",
    "Calls": "no calls",
    "Overrides": "no overrides",
    "Shared callers and callees": "no neighbours",
    "Co-change of methods": "no co-change",
    "Co-change of files": "no file history",
    "Recent changes": "no recency",
}
ENCODER_RUNS = {
    "`minilm`, no propagation": "--ranker athena --encoder minilm --hops 0",
    "`minilm`": "--ranker athena --encoder minilm",
    "`lexical`, no propagation": "--ranker athena --encoder lexical --hops 0",
    "`lexical`": "--ranker athena --encoder lexical",
    "The learned ranker, `lexical`": "--encoder lexical",
    "The learned ranker, `minilm`": "--encoder minilm",
}
# Java projects among those that `impact` learns from, and a recipe that takes minutes on one core.
DOCUMENTED_PROJECTS = (
    "apache/httpcomponents-core",
    "apache/mina",
    "apache/pdfbox",
    "apache/shiro",
    "apache/velocity-engine",
    "jgrapht/jgrapht",
)
ENCODER_RECIPE = "--examples 4000 --epochs 1 --learning-rate 5e-5 --held-out 500"


def impact(data: Path | None, runner: StepRunner) -> list[str]:
    athena_ranks = _outside_file(data, "athena-ranks.csv")
    tasks = task_arguments(data, runner)
    run = runner.evaluate("impact", *tasks, "--encoder", "lexical", "--ablate", "--compare", athena_ranks)
    return [
        _rankers_table(run),
        _gains_table(run),
        _evidence_table(run),
        calibration_table("Alexandria", [run]),
    ]


def encoders(data: Path | None, runner: StepRunner) -> list[str]:
    tasks = task_arguments(data, runner, SMALL_PROJECTS)
    runner.run(["git", "ctx", "models", "pull", "minilm"])
    rows = []
    for name, options in ENCODER_RUNS.items():
        run = runner.evaluate("impact", *tasks, *options.split())
        rows.append([name, measures_cell(run["whole"]), measures_cell(run["outer"])])
    header = ["mRR / mAP / HIT@10", _scope_heading(run, "whole"), _scope_heading(run, "outer")]
    return [markdown_table(header, rows)]


def encoder_training(data: Path | None, runner: StepRunner) -> list[str]:
    tasks = task_arguments(data, runner, SMALL_PROJECTS)
    listed = read_pins(PROJECT_LISTS / "train-impact-and-check.csv")
    sources = runner.pin("training", [pin for pin in listed if pin.repo in DOCUMENTED_PROJECTS])
    tuned = runner.folder / "minilm-tuned"
    options: list[str | Path] = ["--base", "minilm", *ENCODER_RECIPE.split(), "--output", tuned]
    training = runner.run(["git", "ctx", "train", "encoder", *sources, *options])
    summary = training.output.partition("Use it with:")[0].strip()
    return [summary, runner.script("encoder_gain", *tasks, "--before", "minilm", "--after", tuned)]


def task_arguments(data: Path | None, runner: StepRunner, only: tuple[str, ...] = ()) -> list[str | Path]:
    """What makes `git ctx eval` read Alexandria: the named projects, or else all."""
    task_file = _outside_file(data, "alexandria.csv")
    pins = [pin for pin in read_pins(task_file, "parent_commit") if not only or pin.name in only]
    runner.pin("alexandria", pins)
    arguments: list[str | Path] = [task_file, "--repos", runner.group_folder("alexandria")]
    for name in only:
        arguments += ["--project", name]
    return arguments


def _outside_file(data: Path | None, name: str) -> Path:
    if data:
        path = data.expanduser().absolute() / name
        if path.is_file():
            return path
    raise SystemExit(
        f"Give DATA=DIR, a folder that holds {name}; benchmarks/README.md says where it is from."
    )


def _scope_heading(run: Json, scope: str) -> str:
    return f"{scope} ({run[scope]['tasks']:,} tasks)"


def _rankers_table(run: Json) -> str:
    results = {"`git ctx impact`": run}
    for name, variant in OTHER_RANKERS.items():
        results[name] = run["ablation"][variant]
    rows = []
    for name, by_scope in results.items():
        cells = [measures_cell(by_scope[scope]) for scope in SCOPES]
        rows.append([name, *cells])
    headings = [_scope_heading(run, scope) for scope in SCOPES]
    return markdown_table(["mRR / mAP / HIT@10", *headings], rows)


def _gains_table(run: Json) -> str:
    rows = []
    for gain in run["comparison"]:
        rows.append([gain["measure"], gain["gain"], gain["low"], gain["high"]])
    return markdown_table(["Over Athena's own ranks", "Gain", "95% interval from", "to"], rows)


def _evidence_table(run: Json) -> str:
    measures = ("mrr", "map")
    rows = []
    for name, variant in EVIDENCE.items():
        by_scope = run["ablation"][variant]
        rows.append(
            [name, measures_cell(by_scope["whole"], measures), measures_cell(by_scope["outer"], measures)]
        )
    return markdown_table(["Without", "whole, mRR / mAP", "outer"], rows)
