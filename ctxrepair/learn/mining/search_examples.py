"""Examples for `train encoder`: mined from a repository, or read from JSONL as CodeSearchNet publishes it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ctxrepair.batches import batches
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural
from ctxrepair.index.project import Project
from ctxrepair.learn.mining.doc_lines import doc_line_of, first_doc_line
from ctxrepair.learn.mining.jsonl import read_jsonl
from ctxrepair.store.cache import digest
from ctxrepair.syntax.extract import LOOSE_CODE, definitions
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_called, language_in, language_named
from ctxrepair.syntax.outline import Outline
from ctxrepair.syntax.parse import parse
from ctxrepair.text import Unreadable, decode

FILES_PER_READ = 500
FEWEST_WORDS = 3  # of a doc line, as in CodeSearchNet
# A link, a note to oneself or to a tool, or code that was commented out.
_NO_DESCRIPTION = re.compile(
    r"https?://|^(TODO|FIXME|XXX|NOLINT|eslint-|ReSharper|Copyright|\(non-Javadoc)|[;{]$"
)

# Each field's name in CodeSearchNet's own files, and in their copy on the Hugging Face hub.
CODE_FIELDS = ("code", "func_code_string")
DOCUMENTATION_FIELDS = ("docstring", "func_documentation_string")
PARTITION_FIELDS = ("partition", "split_name")
HELD_OUT_PARTITIONS = ("valid", "validation", "test")


@dataclass(frozen=True)
class SearchExample:
    """In code search, the doc line is the query and the code is its answer."""

    language: str
    doc_line: str
    code: str  # without comments
    held_out: bool = False

    @property
    def key(self) -> str:
        return digest(self.doc_line, self.code)


def mined_examples(project: Project, commit: str) -> Iterator[SearchExample]:
    """From the files that `impact` shows, so not from tests, or from generated or vendored code."""
    snapshot = project.at_commit(commit)
    paths = [path for path in sorted(snapshot.blobs) if project.shows_in(snapshot, path)]
    for batch in batches(paths, FILES_PER_READ):
        for path, content in snapshot.read_many(batch).items():
            language = language_in(snapshot, path)
            if language and content and not project.hides_as_generated(snapshot, path, content):
                with suppress(Unreadable):
                    parsed = parse(language, decode(content).text)
                    yield from _documented_methods(definitions(parsed, None, path))


def read_examples(path: Path) -> Iterator[SearchExample]:
    unreadable = 0
    for place, record in read_jsonl(path):
        code = _text_field(record, CODE_FIELDS)
        documentation = _text_field(record, DOCUMENTATION_FIELDS)
        title = _text_field(record, ("language",))
        if code is None or documentation is None or title is None:
            raise CtxError(
                f'{place} must be an object with the strings "code", "docstring" and "language"; '
                "write one a line"
            )
        language = language_called(title)
        if not language:
            notice(f"skipped the examples in {title}, which is not a supported language")
            continue
        doc_line = first_doc_line(documentation)
        held_out = _text_field(record, PARTITION_FIELDS) in HELD_OUT_PARTITIONS
        try:
            if _describes(doc_line):
                bare_code = _without_comments(language_named(language), code)
                yield SearchExample(language, doc_line, bare_code, held_out)
        except Unreadable:
            unreadable += 1
    if unreadable:
        notice(f"skipped {plural(unreadable, 'example')} in {path} whose code could not be parsed")


def without_repeats(examples: Iterable[SearchExample]) -> list[SearchExample]:
    """Each doc line and each code once. In a batch, a twin of the right answer would count as a wrong one."""
    seen: set[str] = set()
    kept = []
    for example in examples:
        if example.doc_line not in seen and example.code not in seen:
            seen.update((example.doc_line, example.code))
            kept.append(example)
    return kept


def _documented_methods(outline: Outline) -> Iterator[SearchExample]:
    for method in outline.methods:
        # As in CodeSearchNet: these have no code of their own that does what the documentation says.
        if method.is_test or method.is_constructor or method.is_abstract or method.name == LOOSE_CODE:
            continue
        doc_line = doc_line_of(outline, method)
        if _describes(doc_line):
            yield SearchExample(outline.parsed.language.name, doc_line, outline.code_of(method))


def _describes(doc_line: str) -> bool:
    return len(doc_line.split()) >= FEWEST_WORDS and not _NO_DESCRIPTION.search(doc_line)


def _text_field(record: Any, names: tuple[str, ...]) -> str | None:
    if isinstance(record, dict):
        for name in names:
            if isinstance(record.get(name), str):
                return str(record[name])
    return None


def _without_comments(language: Language, code: str) -> str:
    """Python's code still holds its docstring, which would give the answer away."""
    outline = definitions(parse(language, code.encode(errors="replace").decode()))
    all_of_it = replace(outline.initializer(outline.scopes[0]), end=len(outline.parsed.code))
    return outline.code_of(all_of_it).strip()
