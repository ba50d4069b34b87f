"""`git ctx lsp`"""

from importlib.util import find_spec

import click

from ctxrepair.errors import CtxError


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients add it unasked
def command() -> int:
    """Serve check, fix and impact to an editor.

    It speaks the Language Server Protocol over stdio, about the repositories of the editor's workspace. It
    writes nothing there, and downloads nothing.
    """
    if not (find_spec("pygls") and find_spec("pygls.lsp.server")):  # the second came with pygls 2
        raise CtxError("the server needs pygls 2 or later; install ctxrepair with its `lsp` extra")
    from ctxrepair.servers.lsp.server import serve

    return serve()
