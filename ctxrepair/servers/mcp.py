"""The tools of the MCP server."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from anyio.from_thread import check_cancelled
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from ctxrepair import __version__
from ctxrepair.api import CtxError, Workspace, quiet
from ctxrepair.feedback import cancellable, printable
from ctxrepair.servers import answers
from ctxrepair.servers.answers import FixResults, ImpactResults, SuspectResults, UseResults, WarningResults


class StrictServer(MCPServer):
    """The SDK drops an argument that it does not know, and the answer is then to another question."""

    async def call_tool(self, name: str, arguments: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        for tool in await self.list_tools():
            known = list(tool.input_schema["properties"])
            unknown = sorted(arguments.keys() - known)
            if tool.name == name and unknown:
                given = printable(", ".join(unknown))
                raise ToolError(f"`{name}` has no argument {given}; it takes {', '.join(known)}")
        return await super().call_tool(name, arguments, *args, **kwargs)


def build_server(workspace: Workspace) -> MCPServer:
    server = StrictServer("git-ctx", version=__version__, log_level="WARNING")
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True))
    turn = threading.Lock()  # the SDK runs each call in a thread

    @contextmanager
    def answering() -> Iterator[list[str]]:
        with turn, quiet() as notices, cancellable(check_cancelled):
            check_cancelled()  # while it waited for its turn
            try:
                yield notices
            except CtxError as error:
                raise ToolError("\n".join(map(printable, error.lines))) from None

    @tool
    def impact(
        targets: tuple[str, ...] = (),
        top: int = 10,
        scope: Literal["all", "file", "other"] = "all",
        since: str | None = None,
    ) -> ImpactResults:
        """Rank the methods likely to need changing with the targets; a score is the chance of that.

        It also lists the likeliest declarations, tests to update or run, and other files. A target is
        Foo#bar, Foo, pkg.module.func, PATH:LINE or PATH. With none, the targets are what changed in the
        working tree, or since the merge base with the revision `since`.
        """
        with answering() as notices:
            report = workspace.impact(*targets, top=top, scope=scope, since=since)
        return answers.impact_results(report, notices)

    @tool
    def uses(target: str, rev: str | None = None) -> UseResults:
        """List every place that refers to a method, type, field, constant or file, tests included.

        `certain` is false where only the name matches. It reads the working tree, or the commit `rev`.
        """
        with answering() as notices:
            return answers.use_results(workspace.uses(target, rev=rev), notices)

    @tool
    def fix(
        place: str | None = None,
        error: str | None = None,
        hint: str = "",
        insert: bool = False,
        top: int = 5,
        models: tuple[str, ...] = (),
    ) -> FixResults:
        """Suggest fixes for PATH:LINE, PATH:LINE-END or a method. Nothing is applied.

        `error` is the text that a failed test, a compiler or a linter printed; with it, `place` may be left
        out. `hint` says in words what is wrong.
        `replacement` is the whole new text of lines `line` to `end_line`; make the `further_edits` with it.
        With `insert`, the lines are right but code is missing after them. `models` ["edits"] is the quickest.
        """
        with answering() as notices:
            if place is None and error is None:
                raise CtxError("give the faulty `place`, as in src/Foo.java:42, or a failure's `error`")
            report = workspace.fix(place, error=error, hint=hint, insert=insert, top=top, models=models)
        return answers.fix_results(report, notices)

    @tool
    def locate(error: str, hint: str = "", top: int = 5) -> SuspectResults:
        """Rank the methods likely to hold a bug, from the text that a failed test or a compiler printed."""
        with answering() as notices:
            return answers.suspect_results(workspace.locate(error, hint=hint, top=top), notices)

    @tool
    def check(
        since: str | None = None, commit: str | None = None, worktree: bool = True, top: int | None = None
    ) -> WarningResults:
        """Name what a change has broken (`certain`), and up to three places that it has probably left out.

        It judges all uncommitted work, staged or not; with `worktree` false, only what is staged. `since`
        adds the commits since the merge base with that revision, and `commit` judges one past commit alone.
        `top` lists that many places however unsure. A `patch` is for `git apply`; nothing is applied.
        Read `notices` for what was not checked. No result does not mean that the change is complete.
        """
        with answering() as notices:
            worktree = worktree and commit is None and workspace.project.repo.root is not None
            report = workspace.check(
                since=since, commit=commit, worktree=worktree, top=top, list_targets=False
            )
        return answers.warning_results(report, notices)

    return server
