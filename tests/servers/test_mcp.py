"""The MCP server, through the SDK's own client."""

import asyncio
import json
import os

import anyio
from mcp import Client, StdioServerParameters, stdio_client
from samples import LOOP, edit_one_twin

from ctxrepair.api import Workspace


def test_the_server_answers_from_the_current_files_and_writes_nothing(bank):
    async def talk():
        server = StdioServerParameters(
            command="git", args=["ctx", "mcp"], cwd=bank.path, env=dict(os.environ)
        )
        async with Client(stdio_client(server)) as client:
            tools = (await client.list_tools()).tools
            assert {tool.name: tool.annotations.read_only_hint for tool in tools} == dict.fromkeys(
                ("impact", "uses", "fix", "locate", "check"), True
            )
            assert not any({"test", "apply"} & tool.input_schema["properties"].keys() for tool in tools)

            async def results(name, **arguments):
                return (await client.call_tool(name, arguments)).structured_content["results"]

            (first,) = await results("impact", targets=["totalDebits"], top=1)
            assert (first["symbol"], first["path"], first["line"]) == (
                "bank.Ledger#totalCredits()",
                "src/Ledger.java",
                18,
            )
            assert await results("uses", target="rename") == [
                {"path": "src/Statement.java", "line": 5, "code": 'ledger.rename("guest");', "certain": True}
            ]
            assert (await client.call_tool("check", {})).structured_content == {
                "results": [],
                "notices": ["nothing is uncommitted, so nothing was checked"],
            }

            edit_one_twin(bank)
            bank.write({"loop.py": LOOP})
            warnings, fixes = await asyncio.gather(
                results("check"), results("fix", place="loop.py:3", models=["edits"])
            )
            assert [each["symbol"] for each in warnings] == ["bank.Ledger#totalCredits()"]
            assert "+            sum += entry.amount() * entry.rate() / 1000;\n" in warnings[0]["patch"]
            assert "    for i in range(len(items)):\n" in [each["replacement"] for each in fixes]

            trace = 'File "loop.py", line 4, in total\nIndexError: list index out of range'
            assert (await results("locate", error=trace))[0]["symbol"] == "loop.total"
            assert (await results("fix", error=trace, hint="one too far", models=["edits"]))[0][
                "path"
            ] == "loop.py"

            refused = await client.call_tool("impact", {"targets": ["totalDebit"]})
            assert refused.is_error
            assert "bank.Ledger#totalDebits()" in refused.content[0].text

    asyncio.run(talk())
    assert bank.git("status", "--porcelain", "--ignored").split() == ["M", "src/Ledger.java", "??", "loop.py"]


def test_the_printed_entry_starts_the_server_on_a_bare_path_and_unknown_arguments_are_refused(bank):
    entry = json.loads(bank.ctx("mcp", "--config").stdout)["mcpServers"]["git-ctx"]

    async def talk():
        async with Client(
            stdio_client(StdioServerParameters(**entry, cwd="/", env={**os.environ, "PATH": os.defpath}))
        ) as client:
            return [await client.call_tool("impact", {name: ["title"]}) for name in ("targets", "target")]

    answered, refused = asyncio.run(talk())
    assert answered.structured_content["results"]
    assert (refused.is_error, "no argument target; it takes targets" in refused.content[0].text) == (
        True,
        True,
    )


def test_a_cancelled_call_stops_searching(bank, monkeypatch):
    from ctxrepair.fix.ensemble import Ensemble
    from ctxrepair.servers.mcp import build_server

    searched, original = [], Ensemble.candidates
    scope = None

    def cancel_at_the_first_line(*args):
        searched.append(args)
        anyio.from_thread.run_sync(scope.cancel)
        return original(*args)

    async def talk():
        nonlocal scope
        server = build_server(Workspace(bank.path))
        with anyio.CancelScope() as scope:
            await server.call_tool("fix", {"place": "totalDebits", "models": ["edits"]})
        return await server.call_tool("impact", {"targets": ["title"]})

    monkeypatch.setattr(Ensemble, "candidates", cancel_at_the_first_line)
    assert anyio.run(talk).structured_content["results"]
    assert len(searched) == 1
