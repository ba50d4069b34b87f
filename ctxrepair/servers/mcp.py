"""The tools of the MCP server. Answers are compact, since an agent pays for every token."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from anyio.from_thread import check_cancelled
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from ctxrepair import __version__
from ctxrepair.api import CtxError, Report, Suggestion, Workspace, quiet
from ctxrepair.feedback import cancellable, printable

SCORE_DIGITS = 3


@dataclass(frozen=True)
class MethodResult:
    symbol: str
    path: str
    line: int
    score: float
    target: str
    reasons: list[str]


@dataclass(frozen=True)
class MethodResults:
    results: list[MethodResult]
    notices: list[str]


@dataclass(frozen=True)
class FixResult:
    path: str
    line: int
    end_line: int
    replacement: str
    score: float
    description: str


@dataclass(frozen=True)
class FixResults:
    results: list[FixResult]
    notices: list[str]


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
    ) -> MethodResults:
        """Rank the methods likely to need changing with the targets; a score is the chance of that.

        A target is Foo#bar, pkg.module.func, PATH:LINE or PATH. With none, the targets are the methods
        changed in the working tree, or since the merge base with the revision `since`.
        """
        with answering() as notices:
            return _method_results(workspace.impact(*targets, top=top, scope=scope, since=since), notices)

    @tool
    def fix(place: str, insert: bool = False, top: int = 5, models: tuple[str, ...] = ()) -> FixResults:
        """Suggest fixes for PATH:LINE, PATH:LINE-END or a method. Nothing is applied.

        `replacement` is the whole new text of lines `line` to `end_line`. With `insert`, the lines are right
        but code is missing after them. `models` ["edits"] is the quickest.
        """
        with answering() as notices:
            report = workspace.fix(place, insert=insert, top=top, models=models)
        results = [_fix_result(suggestion) for suggestion in report.results]
        return FixResults(results, _printable_lines(notices))

    @tool
    def check(since: str | None = None, commit: str | None = None) -> MethodResults:
        """Name up to three methods that a change has probably left out. It misses most omissions.

        It judges the staged change, or the commits since the merge base with `since`, or one past `commit`.
        Edits that are not staged are not judged.
        """
        with answering() as notices:
            return _method_results(workspace.check(since=since, commit=commit, list_targets=False), notices)

    return server


def _fix_result(suggestion: Suggestion) -> FixResult:
    patch = suggestion.patch
    return FixResult(
        path=printable(patch.file.path),
        line=patch.line,
        end_line=patch.end_line,
        replacement=patch.text,
        score=round(suggestion.chance, SCORE_DIGITS),
        description=suggestion.description,
    )


def _method_results(report: Report, notices: list[str]) -> MethodResults:
    results = []
    for result in report.results:
        results.append(
            MethodResult(
                symbol=printable(result.method.symbol),
                path=printable(result.method.path),
                line=result.method.line,
                score=round(result.score, SCORE_DIGITS),
                target=printable(result.target.short),
                reasons=_printable_lines(result.reasons),
            )
        )
    return MethodResults(results, _printable_lines(notices))


def _printable_lines(lines: Iterable[str]) -> list[str]:
    return [printable(line) for line in lines]
