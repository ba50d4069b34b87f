import click

from ctxrepair.api import Workspace
from ctxrepair.errors import CtxError
from ctxrepair.repo.git import open_repository


@click.command()
def command() -> None:
    """Serve impact, fix and check to coding agents.

    It speaks the Model Context Protocol over stdio, about the repository that it is started in. It writes
    nothing there, and runs none of the project's commands.
    """
    workspace = Workspace(open_repository().cwd)
    try:
        from ctxrepair.cli.mcp_server import build_server
    except ImportError:
        raise CtxError("the server needs the MCP SDK; install ctxrepair with its `mcp` extra") from None
    build_server(workspace).run("stdio")
