"""`git ctx train judge`"""

import json
import re
from pathlib import Path

import click

from ctxrepair.cli.options import format_option
from ctxrepair.cli.output.terminal import print_json, styled
from ctxrepair.learn.train.judge import train_judge
from ctxrepair.models.catalog import load_catalog, user_file
from ctxrepair.models.defaults import require_here_or_agreed

USUAL_MODEL = "smollm"


@click.command(context_settings={"show_default": True})
@click.argument("repositories", metavar="[REPO]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--model", metavar="NAME", help=f"A causal model from models.toml.  [default: {USUAL_MODEL}]")
@click.option(
    "--fixes", type=click.IntRange(1, 10**9), default=200, metavar="N", help="The most from each repository."
)
@format_option()
def command(repositories: tuple[Path, ...], model: str | None, fixes: int, output_format: str) -> None:
    """Fit how much a causal model counts in `fix`.

    It replays the newest small fixes of each REPO, or else of this repository, and prints the lines for
    models.toml. Nothing is written.
    """
    if model is None:
        model = USUAL_MODEL
        require_here_or_agreed(load_catalog().find(model), "--model")
    fitted = train_judge(repositories or [Path()], model, fixes)
    keys = {"judge_weight": fitted.weights.log_probability, "credit_per_token": fitted.weights.length}
    if output_format == "json":
        counts = {"fixes": fitted.fixes, "examples": fitted.examples}
        print_json({"version": 1, "model": model, **keys, **counts, "top_1": fitted.top_1})
        return
    # All else is a comment, so that the whole output can be pasted.
    click.echo(
        f"# Fitted to the {fitted.examples:,} of {fitted.fixes:,} fixes that were among the proposals."
    )
    shares = ", ".join(f"{label} {share:.1f}%" for label, share in fitted.top_1.items())
    click.echo(f"# Top 1 on those same {fitted.fixes:,}: {shares}.")
    click.echo(styled(f"# To use the weights, put these keys in {user_file()}"))
    click.echo(f"[models.{_toml_key(model)}]")
    for key, value in keys.items():
        click.echo(f"{key} = {value}")


def _toml_key(name: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_-]+", name):
        return name
    return json.dumps(name, ensure_ascii=False)
