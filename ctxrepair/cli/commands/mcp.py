"""`git ctx mcp`"""

import sys

import click

from ctxrepair.api import Workspace
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.errors import CtxError
from ctxrepair.repo.git import open_repository


@click.command()
@click.option("--repo", "folder", metavar="DIR", default=".", help="Serve this repository.")
@click.option(
    "--config", "print_entry", is_flag=True, help="Print the entry for a client's settings, and exit."
)
def command(folder: str, print_entry: bool) -> None:
    """Serve impact, fix and check to coding agents.

    It speaks the Model Context Protocol over stdio, about the repository that it is started in. It writes
    nothing there, and runs none of the project's commands.
    """
    start = open_repository(folder).cwd
    if print_entry:
        # Desktop clients start servers with a bare PATH, so the entry names this very interpreter.
        arguments = ["-P", "-m", "ctxrepair", "mcp", "--repo", str(start)]
        print_json({"mcpServers": {"git-ctx": {"command": sys.executable, "args": arguments}}})
        return
    try:
        from ctxrepair.servers.mcp import build_server
    except ImportError:
        raise CtxError("the server needs the MCP SDK; install ctxrepair with its `mcp` extra") from None
    build_server(Workspace(start)).run("stdio")
