"""Printing: JSON, and text that is safe and coloured."""

import json
import os
import sys
from dataclasses import asdict
from typing import Any

import click

from ctxrepair.feedback import printable


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, default=asdict))


def styled(text: str, **style: Any) -> str:
    """A user's text made safe for a terminal, and in `click.style` where colour is welcome."""
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return click.style(printable(text), **style) if coloured and style else printable(text)
