"""Writes the command reference and the man page from the program's own help. Run by `make docs`."""

from collections.abc import Iterator
from pathlib import Path

import click

from ctxrepair.cli.main import program

DOCS = Path(__file__).parent.parent / "docs"
EXIT_CODES = {
    "0": "Done, also with no results.",
    "1": "--strict warned, or no suggestion passed --test.",
    "2": "Bad usage or input.",
    "3": "A bug in git ctx.",
    "4": "check --hook blocks the commit.",
}


def contexts(context: click.Context) -> Iterator[click.Context]:
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if command := group.get_command(context, name):
                yield from contexts(click.Context(command, context, name))


def commands() -> list[click.Context]:
    root = click.Context(program, info_name="git ctx", terminal_width=78, **program.context_settings)
    return list(contexts(root))


def markdown() -> str:
    sections = (f"## `{each.command_path}`\n\n```\n{each.get_help()}\n```\n" for each in commands())
    return "\n".join(
        ["# Command reference\n\n`make docs` writes this page from the program's help.\n", *sections]
    )


def roff(text: str) -> str:
    escaped = " ".join(text.split()).replace("\\", r"\e").replace("-", r"\-").replace("\b", "")
    return rf"\&{escaped}"


def man_page() -> str:
    root, *others = commands()
    lines = [".TH GIT-CTX 1", ".SH NAME", rf"git\-ctx \- {roff(root.command.help or '')}"]
    lines += [
        ".SH SYNOPSIS",
        ".B git ctx",
        r"\fICOMMAND\fR [\fIOPTIONS\fR] [\fIARGUMENTS\fR]",
        ".SH COMMANDS",
    ]
    for context in others:
        command = context.command
        lines += [".SS", roff(" ".join([context.command_path, *command.collect_usage_pieces(context)]))]
        for paragraph in (command.help or "").split("\n\n"):
            verbatim = paragraph.split("\n")[1:] if "\b" in paragraph else []
            lines += [".PP", "\n.br\n".join(map(roff, verbatim or [paragraph]))]
        options = (each.get_help_record(context) for each in command.params if isinstance(each, click.Option))
        for option, meaning in filter(None, options):
            lines += [".TP", rf"\fB{roff(option)}\fR", roff(meaning)]
    lines += [".SH EXIT STATUS"]
    lines += [line for code, meaning in EXIT_CODES.items() for line in (".TP", code, roff(meaning))]
    lines += [
        ".SH CONFIGURATION",
        roff("Settings are the ctx.* keys of git-config(1); docs/configuration.md lists them."),
    ]
    return "\n".join(lines) + "\n"


PAGES = {"commands.md": markdown, "git-ctx.1": man_page}

if __name__ == "__main__":
    for name, write in PAGES.items():
        (DOCS / name).write_text(write(), encoding="utf-8")
