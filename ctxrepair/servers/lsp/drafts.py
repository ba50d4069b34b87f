"""Which text of each open buffer is judged."""

from collections import Counter

from ctxrepair.servers.lsp.documents import Document, Files
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.parse import Parsed, parse
from ctxrepair.syntax.recovery import syntax_errors
from ctxrepair.text import Unreadable


class Drafts:
    def __init__(self) -> None:
        self._untouched: dict[str, Document] = {}  # as each buffer was when it last equalled its file
        self._well_formed: dict[str, str] = {}  # the last text of each edited buffer that was not half typed

    def unsaved(self, files: Files) -> dict[str, str]:
        """The text of the buffers that the user has edited.

        One that merely lags behind its file, as after a branch switch, is no edit.
        """
        untouched, edited = {}, {}
        for path, buffer in files.buffers.items():
            if buffer is self._untouched.get(path) or buffer.lines == files.saved(path).lines:
                untouched[path] = buffer
            else:
                edited[path] = buffer.body
        self._untouched = untouched
        return edited

    def well_formed(self, files: Files) -> dict[str, str]:
        """Like `unsaved`, but a half-typed buffer counts as it was before, or else as it was saved."""
        texts = {}
        for path, text in self.unsaved(files).items():
            earlier = self._well_formed.get(path)
            if not _is_half_typed(path, text, earlier, files.saved(path).body):
                texts[path] = text
            elif earlier is not None:
                texts[path] = earlier
        self._well_formed = texts
        return texts


def _is_half_typed(path: str, text: str, earlier: str | None, saved: str) -> bool:
    """Whether it has a syntax error that the saved file lacks. Those may be only the grammar's gaps."""
    language = language_of(path, text.encode(errors="replace"))
    if language is None:
        return False
    try:
        # The parser keeps its last trees, so the check gets this one for nothing.
        errors = _errors_by_text(parse(language, text, like=parse(language, earlier or saved)))
        return bool(errors) and bool(errors - _errors_by_text(parse(language, saved)))
    except Unreadable:  # the check says so
        return False


def _errors_by_text(parsed: Parsed) -> Counter[tuple[str, bytes]]:
    """Not by their places, which move with every edit."""
    return Counter(
        (node.type, parsed.code[node.start_byte : node.end_byte])
        for node in syntax_errors(parsed.tree.root_node)
    )
