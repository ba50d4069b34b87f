"""The language server, through pygls's own client."""

import asyncio
import os
import re
from contextlib import asynccontextmanager

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.protocol import default_converter
from samples import BANK, LOOP, TWINS

LEDGER, STATEMENT = "src/Ledger.java", "src/Statement.java"
GIVE_UP = 120  # seconds


def converter():
    """lsprotocol takes an action that has a command for a bare command."""
    made = default_converter()
    made.register_structure_hook(
        types.Command | types.CodeAction, lambda action, _: made.structure(action, types.CodeAction)
    )
    return made


class Editor:
    """It has no capabilities unless it is given some."""

    def __init__(self):
        self.client = LanguageClient("editor", "1", converter_factory=converter)
        self.diagnostics, self.versions, self.answered, self.messages = {}, {}, {}, []
        self.news = asyncio.Event()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.diagnostics[params.uri] = list(params.diagnostics)
            self.answered.setdefault(params.uri, []).append(params.version)
            self.news.set()

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def shown(params):
            if params.type != types.MessageType.Info:
                self.messages.append(params.message)
            self.news.set()

    async def until(self, condition):
        async with asyncio.timeout(GIVE_UP):
            while not condition():
                self.news.clear()
                await self.news.wait()

    def send(self, uri, text, replaced=None):
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            item = types.TextDocumentItem(uri, "", version, text)
            return self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        change = types.TextDocumentContentChangeWholeDocument(text)
        if replaced:
            change = types.TextDocumentContentChangePartial(replaced, text)
        document = types.VersionedTextDocumentIdentifier(version, uri)
        return self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def type(self, uri, text, replaced=None):
        """Gives the buffer's diagnostics for that text."""
        self.send(uri, text, replaced)
        await self.until(lambda: self.versions[uri] in self.answered.get(uri, ()))
        return self.diagnostics[uri]

    def close(self, uri):
        del self.versions[uri], self.answered[uri]
        document = types.TextDocumentIdentifier(uri)
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    async def actions(self, uri, where, diagnostics=(), trigger=None):
        context = types.CodeActionContext(list(diagnostics), trigger_kind=trigger)
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), where, context)
        return list(await self.client.text_document_code_action_async(params))

    async def hover(self, uri, row):
        params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(row, 0))
        hover = await self.client.text_document_hover_async(params)
        return hover and hover.contents.value


@asynccontextmanager
async def editor_in(root=None, folders=(), capabilities=None):
    editor = Editor()
    await editor.client.start_io("git", "ctx", "lsp", "--stdio", cwd="/")
    try:
        await editor.client.initialize_async(
            types.InitializeParams(
                capabilities or types.ClientCapabilities(),
                root_uri=root and root.as_uri(),
                workspace_folders=[types.WorkspaceFolder(each.as_uri(), each.name) for each in folders],
            )
        )
        editor.client.initialized(types.InitializedParams())
        yield editor
    finally:
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        await editor.client.stop()


def span(row, start=0, end=0):
    return types.Range(types.Position(row, start), types.Position(row, end))


def edited(text, edits):
    """As an editor would do it, in UTF-16 units."""
    rows = re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", text)

    def offset(position):
        return len("".join(rows[: position.line]).encode("utf-16-le")) + 2 * position.character

    units = text.encode("utf-16-le")
    for edit in reversed(edits):
        new = edit.new_text.encode("utf-16-le")
        units = units[: offset(edit.range.start)] + new + units[offset(edit.range.end) :]
    return units.decode("utf-16-le")


def test_warnings_follow_the_unsaved_text_and_the_commits_and_nothing_is_written(bank):
    ledger, statement = (bank.path / LEDGER).as_uri(), (bank.path / STATEMENT).as_uri()
    text = (bank.path / LEDGER).read_text()
    one_twin = text.replace("/ 100", "/ 1000", 1)

    async def work():
        async with editor_in(bank.path / "src") as editor:
            assert await editor.type(ledger, text) == []
            for number in range(5):  # with no pause between them
                editor.send(ledger, text.replace("/ 100", f"/ {number}", 1))
            (warning,) = await editor.type(ledger, one_twin)
            assert editor.answered[ledger] == [1, 7]
            assert (warning.range, warning.severity) == (span(20, 12, 55), types.DiagnosticSeverity.Warning)
            assert warning.message.startswith("You changed Ledger#totalDebits(): ")
            assert warning.related_information[0].location == types.Location(ledger, span(12, 12, 56))

            mend, dismiss = await editor.actions(ledger, warning.range, [warning])
            assert edited(one_twin, mend.edit.changes[ledger]) == text.replace("/ 100", "/ 1000")
            assert await editor.type(ledger, text.replace("/ 100", "/ 1000")) == []

            # Half-typed code brings no warning, and an earlier one moves with its line.
            await editor.type(ledger, one_twin)
            half_typed = one_twin.replace("    private String owner;", "    private String owner;\n  void f(")
            assert [each.range.start.line for each in await editor.type(ledger, half_typed)] == [21]
            assert await editor.type(ledger, text[: text.index("public long totalDebits") + 15]) == []

            # A file that is not open is warned of, and can be mended from the edit.
            renamed = text.replace("void rename", "void setOwner")
            assert await editor.type(ledger, renamed) == []
            (broken,) = editor.diagnostics[statement]
            assert (broken.range, broken.severity) == (span(4, 8, 31), types.DiagnosticSeverity.Error)
            (from_afar,) = await editor.actions(ledger, broken.related_information[0].location.range)
            mended = edited((bank.path / STATEMENT).read_text(), from_afar.edit.changes[statement])
            assert 'ledger.setOwner("guest");' in mended
            editor.close(ledger)  # without saving
            await editor.until(lambda: not editor.diagnostics[statement])

            await editor.type(ledger, one_twin)
            ((uri, (addition,)),) = dismiss.edit.changes.items()
            assert uri == (bank.path / ".ctx-dismissed").as_uri()
            assert bank.git("status", "--porcelain", "--ignored") == ""
            bank.write({".ctx-dismissed": addition.new_text})
            await editor.until(lambda: not editor.diagnostics[ledger])
            (bank.path / ".ctx-dismissed").unlink()
            await editor.until(lambda: editor.diagnostics[ledger])

            bank.git("switch", "-qc", "topic")
            bank.commit({LEDGER: one_twin.encode()})
            await editor.until(lambda: not editor.diagnostics[ledger])
            bank.git("switch", "-q", "main")  # the buffer lags behind, which is no edit
            assert await editor.type(statement, (bank.path / STATEMENT).read_text()) == []
            assert editor.diagnostics[ledger] == []
            assert editor.messages == []

            bank.git("config", "ctx.history", "lots")
            await editor.until(lambda: editor.diagnostics[ledger])
            assert editor.diagnostics[ledger][0].message.startswith("Not checked: ctx.history is 'lots'")
            assert len(editor.messages) == 1
            bank.git("config", "--unset", "ctx.history")
            await editor.until(lambda: not editor.diagnostics[ledger])

    asyncio.run(work())


def test_several_folders_with_files_as_people_really_save_them(new_repo, tmp_path):
    odd, other = new_repo("a b%é"), new_repo("parent/other")
    odd.write({"twins.py": TWINS})
    text = (odd.path / "twins.py").read_text().replace("// 100", "// 100  # 💶").replace("\n\n\n", "\n\f\n\n")
    text = "\ufeff" + text.replace("\n", "\r\n").removesuffix("\r\n")
    odd.commit({"twins.py": text.encode(), "loop.py": LOOP, ".gitignore": "ignored.py\n"})
    other.commit({**BANK, "test/Ledger*[x](y)`Test.java": "class T { void t() { new Ledger().title(); } }\n"})
    (tmp_path / "link").symlink_to(odd.path)
    (tmp_path / "plain").mkdir()
    twins, loop = (tmp_path / "link/twins.py").as_uri(), (odd.path / "loop.py").as_uri()
    capabilities = types.ClientCapabilities(
        workspace=types.WorkspaceClientCapabilities(
            apply_edit=True,
            workspace_edit=types.WorkspaceEditClientCapabilities(True, [types.ResourceOperationKind.Create]),
        ),
        text_document=types.TextDocumentClientCapabilities(
            hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown])
        ),
    )

    async def work():
        folders = [tmp_path / "link", tmp_path / "parent", tmp_path / "plain"]
        async with editor_in(folders=folders, capabilities=capabilities) as editor:
            assert await editor.type((tmp_path / "plain/a.py").as_uri(), "def f(): pass\n") == []
            assert await editor.type("untitled:1", "") == []
            (message,) = editor.messages
            assert "plain is not in a Git repository" in message

            await editor.type(twins, text)
            (warning,) = await editor.type(twins, "", replaced=span(4, 37, 44))
            assert warning.range == span(12, 12, 50)
            mend, dismiss = await editor.actions(twins, warning.range)
            (change,) = mend.edit.document_changes
            assert (change.text_document.uri, change.text_document.version) == (twins, 2)
            assert edited(text.replace(" // 100", "", 1), change.edits) == text.replace(" // 100", "")
            create, _ = dismiss.edit.document_changes
            assert create.uri == (tmp_path / "link/.ctx-dismissed").as_uri()

            # A dismissal counts at once, until the file is saved with some other text.
            command = types.ExecuteCommandParams(dismiss.command.command, dismiss.command.arguments)
            await editor.client.workspace_execute_command_async(command)
            await editor.until(lambda: not editor.diagnostics[twins])
            odd.write({".ctx-dismissed": "version 1\n"})
            await editor.until(lambda: editor.diagnostics[twins])

            # A file that exists only in the editor, with the editor's own diagnostic.
            new, buggy = (odd.path / "new.py").as_uri(), (odd.path / "loop.py").read_text()
            await editor.type(new, buggy)
            assert await editor.actions(new, span(2)) == []
            error = types.Diagnostic(span(2, 4, 7), "IndexError: list index out of range", source="pytest")
            fixes = await editor.actions(new, span(2), [error])
            fixed = [edited(buggy, fix.edit.document_changes[0].edits) for fix in fixes]
            assert buggy.replace(" + 1", "") in fixed
            await editor.type(loop, buggy)
            assert await editor.actions(loop, span(2), trigger=types.CodeActionTriggerKind.Invoked)

            ignored = (odd.path / "ignored.py").as_uri()
            assert (await editor.type(ignored, buggy), await editor.hover(ignored, 0)) == ([], None)

            ledger = (other.path / LEDGER).as_uri()
            await editor.type(ledger, (other.path / LEDGER).read_text())
            assert (await editor.hover(ledger, 0), await editor.hover(ledger, 999)) == (None, None)
            heading, first, *_ = (await editor.hover(ledger, 10)).split("\n")
            assert heading == "**Usually changes with** `Ledger#totalDebits()`:"
            assert first.startswith(f"- [`Ledger#totalCredits()`](<{ledger}#L18>)")
            assert "- [`` Ledger*[x](y)`Test.java ``](<file:" in await editor.hover(ledger, 30)

            removed = [types.WorkspaceFolder(folders[0].as_uri(), "link")]
            event = types.DidChangeWorkspaceFoldersParams(types.WorkspaceFoldersChangeEvent([], removed))
            editor.client.workspace_did_change_workspace_folders(event)
            await editor.until(lambda: not editor.diagnostics[twins])

    asyncio.run(work())


def test_a_missing_extra_is_named(bank, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['pygls'] = None\n")
    search_path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    assert "install ctxrepair with its `lsp` extra" in bank.refusal("lsp", env={"PYTHONPATH": search_path})
