"""Options that the commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

rev_option = click.option("--rev", metavar="REV", help="Read this commit, not the working tree.")
no_history_option = click.option("--no-history", is_flag=True, help="Ignore Git history.")
encoder_option = click.option(
    "--encoder", metavar="NAME", help="auto, lexical, a model's name, or a trained folder.  [default: auto]"
)


def top_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--top",
        type=click.IntRange(min=0),
        default=default,
        metavar="N",
        help=f"How many results; 0 for all.  [default: {default}]",
    )


def format_option(*others: str) -> Callable[[Command], Command]:
    """`--format` and its short form `--json`, passed to the command as `output_format`."""

    def note_json(context: click.Context, _: click.Parameter, given: bool) -> None:
        context.meta["json"] = given

    def choose(context: click.Context, _: click.Parameter, name: str) -> str:
        return "json" if context.meta.get("json") else name

    short = click.option(
        "--json",
        is_flag=True,
        is_eager=True,
        expose_value=False,
        callback=note_json,
        help="Short for --format json.",
    )
    long = click.option(
        "--format",
        "output_format",
        type=click.Choice(["text", "json", *others], case_sensitive=False),
        default="text",
        callback=choose,
        help="How to print the results.",
    )
    return lambda command: long(short(command))
