"""`git ctx models`"""

from typing import Any

import click

from ctxrepair.cli.options import format_option
from ctxrepair.cli.output.terminal import print_json, styled
from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.models import download, server
from ctxrepair.models.catalog import load_catalog, user_file
from ctxrepair.models.local.device import expected_device
from ctxrepair.models.spec import ModelSpec
from ctxrepair.repo.settings import read_settings

COLOURS = {"ready": "green", "on a server": "green", "not downloaded": "yellow", "unavailable": "red"}


@click.group(invoke_without_command=True, subcommand_metavar="[COMMAND] [ARGS]...")
@format_option()
@click.pass_context
def command(context: click.Context, output_format: str) -> None:
    """Show the neural models, or download them."""
    if context.invoked_subcommand:
        return
    device = expected_device(read_settings().device)
    models = [_description(spec, device) for spec in load_catalog().specs()]
    if output_format == "json":
        print_json({"version": 1, "file": str(user_file()), "models": models})
    else:
        _print_table(models)
        click.echo("\n" + styled(f"Device: {device}. To change a model or add one, edit {user_file()}"))


@command.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--force", is_flag=True, help="Download again what is already here.")
def pull(names: tuple[str, ...], force: bool) -> None:
    """Download models; with no NAME, those used by default."""
    catalog = load_catalog()
    if not names:
        names = tuple(catalog.default_members)
        if expected_device(read_settings().device) != "cpu" and catalog.gpu_encoder != "lexical":
            names += (catalog.gpu_encoder,)
    specs = [catalog.find(name) for name in names]
    problems = []
    for spec in specs:
        if spec.is_on_server:
            click.echo(styled(f"{spec.name} is on a server, so there is nothing to download"))
            continue
        try:
            for checkpoint in spec.all_checkpoints():
                download.pull(spec, checkpoint, again=force)
        except ModelUnavailable as problem:
            problems.append(str(problem))
        else:
            click.echo(styled(f"{spec.name} is ready"))
    if problems:
        raise CtxError(problems[0], details=problems[1:])


def _description(spec: ModelSpec, device: str) -> dict[str, Any]:
    """A model's entry in the JSON."""
    checkpoints = spec.all_checkpoints()
    state, reason = _state_and_reason(spec)
    return {
        "name": spec.name,
        "command": "impact" if spec.is_encoder else "fix",
        "format": spec.format,
        "source": ", ".join(map(str, checkpoints)) or f"{spec.model} at {server.address_of(spec)}",
        "revision": checkpoints[0].revision if checkpoints and checkpoints[0].hub else None,
        "weight": None if spec.is_encoder else spec.weight,
        "download_mb": spec.download_mb,
        "windows": [] if spec.is_encoder else list(map(str, spec.windows)),
        "state": state,
        "reason": reason,
        "device": "server" if spec.is_on_server else device,
    }


def _state_and_reason(spec: ModelSpec) -> tuple[str, str | None]:
    if spec.is_on_server:
        problem = server.key_problem(spec)
        return "unavailable" if problem else "on a server", problem
    for checkpoint in spec.all_checkpoints():
        if problem := download.known_problem(spec, checkpoint):
            return "unavailable", problem
    if download.is_here(spec):
        return "ready", None
    return "not downloaded", None


def _print_table(models: list[dict[str, Any]]) -> None:
    width = max(len(model["name"]) for model in models)
    for model in models:
        name = styled(f"{model['name']:<{width}}", bold=True)
        state = styled(f"{model['state']:<14}", fg=COLOURS[model["state"]])
        size = f"{model['download_mb']} MB" if model["download_mb"] else ""
        click.echo(f"{name}  {model['command']:<6}  {state}  {size:>7}  {styled(model['source'])}")
    for reason in dict.fromkeys(model["reason"] for model in models if model["reason"]):
        click.echo(styled(reason))
