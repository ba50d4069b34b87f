"""Examples for `train fix`: mined from a repository, or read from JSONL as "Out of Context" publishes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural
from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.fix.members.prompts import BUG_END, BUG_START
from ctxrepair.fix.members.windows import Excerpt, excerpt, without_blanks
from ctxrepair.learn.mining.fixes import mine_fixes
from ctxrepair.learn.mining.jsonl import read_jsonl
from ctxrepair.models.spec import Window
from ctxrepair.repo.git import Repository
from ctxrepair.store.cache import digest

_FILE_MARKERS = re.compile("<FILE[BE]>")


@dataclass(frozen=True)
class FinetuneExample:
    context: Excerpt
    fixed: Lines  # in place of the buggy lines
    held_out: bool | None = None  # None where the source does not say

    @property
    def key(self) -> str:
        return digest(self.context, self.fixed)

    def bug(self) -> Bug:
        """In a file that holds just the context."""
        before = self.context.before
        buggy = self.context.buggy
        lines = before + buggy + self.context.after
        if not buggy:
            return Bug("", "", lines, len(before), len(before), insert=True)
        return Bug("", "", lines, len(before) + 1, len(before) + len(buggy))


def mined_examples(repo: Repository, tip: str, widest: Window) -> Iterator[FinetuneExample]:
    for fix in mine_fixes(repo, tip=tip):
        yield FinetuneExample(excerpt(fix.bug(repo), widest), without_blanks(fix.new))


def read_examples(path: Path) -> Iterator[FinetuneExample]:
    """`old` is the bug between its markers, with its context. `new` is the fixed part alone."""
    several_hunks = 0
    for place, record in read_jsonl(path):
        if example := _example(record, place):
            yield example
        else:
            several_hunks += 1
    if several_hunks:
        notice(f"skipped {plural(several_hunks, 'example')} of several hunks in {path}")


def _example(record: Any, place: str) -> FinetuneExample | None:
    """None for a fix of several hunks."""
    if not (isinstance(record, dict) and all(isinstance(record.get(key), str) for key in ("old", "new"))):
        raise CtxError(f'{place} must be an object with the strings "old" and "new"; write one a line')
    if record.get("train") not in (True, False, None):
        raise CtxError(f'{place} has "train": {record["train"]!r}; write true or false, without quotes')
    if record["old"].count(BUG_START) > 1:
        return None
    before, _, rest = record["old"].partition(BUG_START)
    buggy, marked, after = rest.partition(BUG_END)
    if not marked:
        raise CtxError(f'{place} does not mark the bug; in "old", put it between {BUG_START} and {BUG_END}')
    fixed = record["new"].replace(BUG_START, "").replace(BUG_END, "")
    held_out = None
    if record.get("train") is not None:
        held_out = not record["train"]
    return FinetuneExample(Excerpt(_lines(before), _lines(buggy), _lines(after)), _lines(fixed), held_out)


def _lines(text: str) -> Lines:
    return without_blanks(_FILE_MARKERS.sub("", text).replace("\r\n", "\n").split("\n"))
