"""Writes the command reference and the man page from the program's own help. Run by `make docs`."""

from collections.abc import Iterator
from pathlib import Path

import click

from ctxrepair.cli.main import program

DOCS = Path(__file__).parent.parent / "docs"
NO_REWRAP = "\b"  # click's mark, on a line of its own, for a paragraph whose lines must stay
EXIT_CODES = {
    "0": "Done, also with no results.",
    "1": "--strict warned, or no suggestion passed --test.",
    "2": "Bad usage or input.",
    "3": "A bug in git ctx.",
    "4": "check --hook blocks the commit.",
}


def with_subcommands(context: click.Context) -> Iterator[click.Context]:
    """A command's context, and then those of the commands under it."""
    yield context
    group = context.command
    if isinstance(group, click.Group):
        for name in group.list_commands(context):
            if command := group.get_command(context, name):
                yield from with_subcommands(click.Context(command, context, name))


def all_commands() -> list[click.Context]:
    root = click.Context(program, info_name="git ctx", terminal_width=78, **program.context_settings)
    return list(with_subcommands(root))


def markdown() -> str:
    sections = ["# Command reference\n\n`make docs` writes this page from the program's help.\n"]
    for context in all_commands():
        sections.append(f"## `{context.command_path}`\n\n```\n{context.get_help()}\n```\n")
    return "\n".join(sections)


def roff(text: str) -> str:
    """One line of a man page, which roff cannot take for a request."""
    one_line = " ".join(text.split())
    escaped = one_line.replace("\\", r"\e").replace("-", r"\-").replace(NO_REWRAP, "")
    return rf"\&{escaped}"


def man_section(context: click.Context) -> list[str]:
    """One command's usage, help and options."""
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    lines = [".SS", roff(usage)]
    for paragraph in (command.help or "").split("\n\n"):
        printed_lines = [paragraph]
        if NO_REWRAP in paragraph:
            printed_lines = paragraph.split("\n")[1:]
        lines += [".PP", "\n.br\n".join(map(roff, printed_lines))]
    for parameter in command.params:
        if isinstance(parameter, click.Option) and (record := parameter.get_help_record(context)):
            option, meaning = record
            lines += [".TP", rf"\fB{roff(option)}\fR", roff(meaning)]
    return lines


def man_page() -> str:
    root, *subcommands = all_commands()
    lines = [
        ".TH GIT-CTX 1",
        ".SH NAME",
        rf"git\-ctx \- {roff(root.command.help or '')}",
        ".SH SYNOPSIS",
        ".B git ctx",
        r"\fICOMMAND\fR [\fIOPTIONS\fR] [\fIARGUMENTS\fR]",
        ".SH COMMANDS",
    ]
    for context in subcommands:
        lines += man_section(context)
    lines.append(".SH EXIT STATUS")
    for code, meaning in EXIT_CODES.items():
        lines += [".TP", code, roff(meaning)]
    lines.append(".SH CONFIGURATION")
    lines.append(roff("Settings are the ctx.* keys of git-config(1); docs/configuration.md lists them."))
    return "\n".join(lines) + "\n"


PAGES = {"commands.md": markdown, "git-ctx.1": man_page}

if __name__ == "__main__":
    for name, write in PAGES.items():
        (DOCS / name).write_text(write(), encoding="utf-8")
