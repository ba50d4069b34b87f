"""The CPU time of a running server against the command line's, in one run, and a server's memory over time.

    python -m benchmarks.servers REPO PATH [--runs 9] [--edits 1000]

PATH is a Java file with more methods than there are runs. A server's time includes its Git processes.
"""

import argparse
import asyncio
import re
import shlex
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil
from lsprotocol import types
from mcp import Client, StdioServerParameters, stdio_client
from pygls.lsp.client import LanguageClient

from benchmarks.speed import ScratchClone
from benchmarks.tables import markdown_table

METHOD_HEADER = re.compile(r"^    (?:public|private) [^=;(]* (\w+)\([^;{]*\{$", re.MULTILINE)
WARM_UP_CALLS = 2  # the first imports the program, and the second what only some answers need
MEMORY_READINGS = 4

Row = list[object]


class Editor:
    """One open file in a client that has no capabilities."""

    def __init__(self, clone: ScratchClone, path: str) -> None:
        self._clone = clone
        self._uri = (clone.folder / path).as_uri()
        self._version = 0
        self._answered: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
        self.client = LanguageClient("benchmark", "1")
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self._answered.put_nowait(params)
        )

    async def start(self) -> None:
        await self.client.start_io("git-ctx", "lsp", env=self._clone.environment)
        root = self._clone.folder.as_uri()
        await self.client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=root))
        self.client.initialized(types.InitializedParams())
        item = types.TextDocumentItem(self._uri, "java", self._version, "")
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    async def type(self, text: str) -> None:
        """Returns with the diagnostics of that text."""
        self._version += 1
        document = types.VersionedTextDocumentIdentifier(self._version, self._uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        while (answer := await self._answered.get()).version != self._version:
            continue
        if any(diagnostic.code == "not-checked" for diagnostic in answer.diagnostics):
            raise SystemExit(answer.diagnostics[0].message)

    async def stop(self) -> None:
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()  # type: ignore[no-untyped-call]


async def time_queries(clone: ScratchClone, targets: list[str]) -> list[Row]:
    """The two take turns, so that a change in the machine's speed hits them alike."""
    parameters = StdioServerParameters(
        command="git-ctx", args=["mcp"], cwd=clone.folder, env=clone.environment
    )
    for target in targets:  # a first query about a method diffs its history, for whichever asks first
        clone.run(f"git ctx impact {shlex.quote(target)}")

    async with Client(stdio_client(parameters)) as client:
        (server,) = psutil.Process().children()

        async def ask(target: str) -> float:
            before = _cpu_seconds(server)
            answer = await client.call_tool("impact", {"targets": [target]})
            if answer.is_error:
                raise SystemExit(str(answer.content))
            return _cpu_seconds(server) - before

        for target in targets[:WARM_UP_CALLS]:
            await ask(target)
        by_command, first, again = [], [], []
        for target in targets[WARM_UP_CALLS:]:
            by_command.append(clone.run(f"git ctx impact {shlex.quote(target)}").cpu_seconds)
            first.append(await ask(target))
            again.append(await ask(target))
    return [
        _compared("`impact` over MCP, a new target", by_command, first),
        _compared("`impact` over MCP, the same again", by_command, again),
    ]


async def time_edits(title: str, editor: Editor, other: ScratchClone, path: str, texts: list[str]) -> Row:
    """The command judges the same texts in a clone of its own, so neither finds the other's work cached."""
    (server,) = psutil.Process().children()
    by_command, by_server = [], []
    for text in texts:
        (other.folder / path).write_text(text)
        by_command.append(other.run("git ctx check --worktree").cpu_seconds)
        before = _cpu_seconds(server)
        await editor.type(text)
        by_server.append(_cpu_seconds(server) - before)
    return _compared(title, by_command[WARM_UP_CALLS:], by_server[WARM_UP_CALLS:])


async def follow_memory(editor: Editor, clone: ScratchClone, texts: list[str]) -> list[Row]:
    (server,) = psutil.Process().children()
    rows: list[Row] = []
    for count, text in enumerate(texts, 1):
        await editor.type(text)
        if count % max(len(texts) // MEMORY_READINGS, 1) == 0 or count == len(texts) // 10:
            rows.append([count, server.memory_info().rss / 2**20, clone.megabytes_of("../cache")])
    return rows


def edits_of(text: str, count: int, renaming_every: int = 0) -> Iterator[str]:
    """Each is the original with one edit of another method: a new statement, or now and then a new name."""
    headers = list(METHOD_HEADER.finditer(text))
    for number in range(count):
        header = headers[number % len(headers)]
        if renaming_every and number % renaming_every == 0:
            yield f"{text[: header.end(1)]}{number}{text[header.end(1) :]}"
        else:
            yield f"{text[: header.end()]}\n        int probe = {number};{text[header.end() :]}"


def _cpu_seconds(process: psutil.Process) -> float:
    """Counted in ticks of 10 ms, so only a mean of several calls is exact enough."""
    times = process.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


def _compared(title: str, by_command: list[float], by_server: list[float]) -> Row:
    command, server = statistics.mean(by_command), statistics.mean(by_server)
    return [title, f"{command:.3f}", f"{server:.3f}", f"{server / command:.2f}"]


async def measure(clone: ScratchClone, other: ScratchClone, path: str, runs: int, edits: int) -> list[str]:
    text = (clone.folder / path).read_text()
    calls = WARM_UP_CALLS + runs
    lines = [text.count("\n", 0, header.start()) + 1 for header in METHOD_HEADER.finditer(text)]
    timings = await time_queries(clone, [f"{path}:{line}" for line in lines[:calls]])

    editor = Editor(clone, path)
    await editor.start()
    statements, names = list(edits_of(text, calls)), list(edits_of(text, calls, renaming_every=1))
    timings.append(await time_edits("From a new statement to diagnostics", editor, other, path, statements))
    timings.append(await time_edits("From a renamed method to diagnostics", editor, other, path, names))
    memory = await follow_memory(editor, clone, list(edits_of(text, edits, renaming_every=10)))
    await editor.stop()
    return [
        markdown_table([f"CPU seconds, mean of {runs}", "Command line", "Running server", "Ratio"], timings),
        markdown_table(["Edits checked", "Server's memory, MB", "Cache on disk, MB"], memory),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("path")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--edits", type=int, default=1000, help="over which memory is followed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        clone, other = (ScratchClone(Path(scratch, name), options.repository) for name in ("one", "other"))
        clone.run("git ctx index")
        other.run("git ctx index")
        print("\n\n".join(asyncio.run(measure(clone, other, options.path, options.runs, options.edits))))


if __name__ == "__main__":
    main()
