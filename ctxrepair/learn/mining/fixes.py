"""Mining small fixes from a repository's history."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import islice
from typing import Any, NamedTuple

from ctxrepair.batches import batches
from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.repo.blobs import Hunk, hunks, read_blobs
from ctxrepair.repo.git import Repository
from ctxrepair.repo.log import Commit, FileChange, file_changes, list_commits, messages
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_named, language_of
from ctxrepair.syntax.lexer import is_string, lex, without_breaks
from ctxrepair.syntax.roles import role_of_path
from ctxrepair.text import Unreadable, decode, split_lines

MOST_LINES = 5  # on either side of a hunk
MOST_FILES = 3  # of production code; the hunks of larger commits are mostly refactoring
MOST_HUNKS = 8
LONGEST_LINE = 300  # characters
ALL_COMMITS = 10**9
COMMITS_PER_BATCH = 500

_DOCSTRING_QUOTES = ('"""', "'''")
_FIX_WORDS = re.compile(
    r"\b(fix|bug|correct|wrong|incorrect|error|crash|broke|regression|npe|fault|mistake|repair|fail)|(hot|bug)fix",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class MinedFix:
    """One hunk of one commit."""

    commit: str
    parent: str
    path: str
    language: str
    blob: str  # the file before the fix
    hunk: Hunk
    old: Lines
    new: Lines
    hunks: int = 1  # how many hunks of production code the commit has
    called_a_fix: bool = True  # by the commit's message

    @property
    def one_line(self) -> bool:
        return len(self.old) == len(self.new) == 1

    @property
    def string_only(self) -> bool:
        """Whether it changes nothing but the text of strings."""
        language = language_named(self.language)
        return _without_string_text(language, self.old) == _without_string_text(language, self.new)

    def bug(self, repo: Repository) -> Bug:
        content = read_blobs(repo, [self.blob])[self.blob] or b""
        lines = split_lines(decode(content).text)
        start = self.hunk.old_start
        if self.hunk.old_count == 0:
            return Bug(self.path, self.language, lines, start, start, insert=True)
        return Bug(self.path, self.language, lines, start, start + self.hunk.old_count - 1)

    def replacement(self, bug: Bug) -> Lines:
        """What a right `Proposal` holds."""
        return bug.text + self.new if bug.insert else self.new

    def to_record(self) -> tuple[Any, ...]:
        return astuple(self)

    @classmethod
    def from_record(cls, record: tuple[Any, ...]) -> "MinedFix":
        commit, parent, path, language, blob, hunk, *rest = record
        return cls(commit, parent, path, language, blob, Hunk(*hunk), *rest)


class _CodeHunk(NamedTuple):
    change: FileChange
    language: Language
    hunk: Hunk
    old: Lines
    new: Lines


def mine_fixes(repo: Repository, limit: int = ALL_COMMITS, tip: str = "HEAD") -> Iterator[MinedFix]:
    """The commits that call themselves fixes and change production code in one small hunk, newest first."""
    for fix in mine_hunks(repo, limit, tip, most_files=1):
        if fix.hunks == 1 and fix.called_a_fix:
            yield fix


def mine_hunks(
    repo: Repository, limit: int = ALL_COMMITS, tip: str = "HEAD", most_files: int = MOST_FILES
) -> Iterator[MinedFix]:
    """The small hunks of small commits, whatever their messages."""
    commits = list_commits(repo, repo.commit(tip), limit)
    seen = set()  # a fix is often made again on another branch
    for batch in batches(commits, COMMITS_PER_BATCH):
        for fix in _mine_batch(repo, batch, most_files):
            if (fix.old, fix.new) not in seen:
                seen.add((fix.old, fix.new))
                yield fix


def _mine_batch(repo: Repository, commits: Sequence[Commit], most_files: int) -> Iterator[MinedFix]:
    changes_of = _small_commits(repo, commits, most_files)
    message_of = messages(repo, list(changes_of))
    blobs: set[str] = set()
    for changes in changes_of.values():
        for change in changes:
            blobs.update((change.old_blob, change.blob))
    contents = read_blobs(repo, blobs)

    for commit in commits:
        if commit.id in changes_of:
            yield from _fixes_in(commit, message_of[commit.id], changes_of[commit.id], contents)


def _small_commits(
    repo: Repository, commits: Sequence[Commit], most_files: int
) -> dict[str, list[FileChange]]:
    """The commits that edit a few production files and add, delete or rename none, with those edits."""
    small = {}
    for commit, changes in file_changes(repo, commits).items():
        production = [change for change in changes if _is_production(change.path)]
        if 0 < len(production) <= most_files and all(map(_is_edit_in_place, production)):
            small[commit] = production
    return small


def _fixes_in(
    commit: Commit, message: str, changes: list[FileChange], contents: dict[str, bytes | None]
) -> Iterator[MinedFix]:
    code_hunks: list[_CodeHunk] = []
    for change in changes:
        code_hunks += islice(_code_hunks(change, contents), MOST_HUNKS + 1)
        if len(code_hunks) > MOST_HUNKS:
            return
    for change, language, hunk, old, new in code_hunks:
        fix = MinedFix(
            commit=commit.id,
            parent=commit.parent,
            path=change.path,
            language=language.name,
            blob=change.old_blob,
            hunk=hunk,
            old=old,
            new=new,
            hunks=len(code_hunks),
            called_a_fix=bool(_FIX_WORDS.search(message)),
        )
        if _is_small(fix):
            yield fix


def _is_production(path: str) -> bool:
    language = language_of(path)
    if language is None or language.embedded:  # its lines need not be code
        return False
    return role_of_path(language, path) is None


def _is_edit_in_place(change: FileChange) -> bool:
    return bool(change.old_blob and change.blob) and change.old_path == change.path


def _is_small(fix: MinedFix) -> bool:
    """Whether it is a few short lines, none at the left margin, where imports, constants and headers are."""
    if fix.hunk.old_start == 0 or max(len(fix.old), len(fix.new)) > MOST_LINES:
        return False
    for line in fix.old + fix.new:
        if line.strip() and (line[0] not in " \t" or len(line) > LONGEST_LINE):
            return False
    return True


def _code_hunks(change: FileChange, contents: dict[str, bytes | None]) -> Iterator[_CodeHunk]:
    """The hunks that change more than comments, docstrings and layout."""
    language = language_of(change.path)
    try:
        before = decode(contents.get(change.old_blob) or b"").text
        after = decode(contents.get(change.blob) or b"").text
    except Unreadable:
        return
    if not (language and before and after):
        return
    old_lines, new_lines = split_lines(before), split_lines(after)
    for hunk in hunks(before.encode(errors="replace"), after.encode(errors="replace")):
        old = old_lines[hunk.old_start - 1 : hunk.old_start - 1 + hunk.old_count]
        new = new_lines[hunk.new_start - 1 : hunk.new_start - 1 + hunk.new_count]
        if without_breaks(lex(language, old)) == without_breaks(lex(language, new)):
            continue
        if all(line.lstrip().startswith(_DOCSTRING_QUOTES) for line in old + new):
            continue
        lines_above = hunk.old_start - 1 if old else hunk.old_start
        if not _ends_in_prose(language, "\n".join(old_lines[:lines_above])):
            yield _CodeHunk(change, language, hunk, old, new)


def _ends_in_prose(language: Language, text: str) -> bool:
    """Whether a docstring or a block comment is left open."""
    if language.name == "python":
        return any(text.count(quotes) % 2 for quotes in _DOCSTRING_QUOTES)
    last_opening = max(text.rfind(" /*"), text.rfind("\t/*"), text.rfind("\n/*"))
    return last_opening > text.rfind("*/")


def _without_string_text(language: Language, lines: Lines) -> list[str]:
    return ['""' if is_string(token) else token for token in without_breaks(lex(language, lines))]
