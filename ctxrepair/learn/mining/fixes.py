"""Mining small fixes from a repository's history."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxrepair.fix.members.member import Bug, Lines, split_lines
from ctxrepair.repo.blobs import Hunk, hunks, read_blobs
from ctxrepair.repo.git import Repository
from ctxrepair.repo.log import Commit, FileChange, file_changes, list_commits, messages
from ctxrepair.syntax.languages import language_named, language_of
from ctxrepair.syntax.lexer import is_string, lex, without_breaks
from ctxrepair.syntax.roles import role_of_path
from ctxrepair.text import Unreadable, decode

MOST_LINES = 5  # on either side of a hunk
MOST_FILES = 3  # of production code; the hunks of larger commits are mostly refactoring
MOST_HUNKS = 8
LONGEST_LINE = 300
COMMITS_PER_BATCH = 500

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
        old, new = (
            ['""' if is_string(token) else token for token in without_breaks(lex(language, side))]
            for side in (self.old, self.new)
        )
        return old == new

    def bug(self, repo: Repository) -> Bug:
        lines = split_lines(decode(read_blobs(repo, [self.blob])[self.blob] or b"").text)
        return self.bug_in(lines)

    def bug_in(self, lines: Lines) -> Bug:
        """The same as `bug`, for a caller that already has the file."""
        start, count = self.hunk.old_start, self.hunk.old_count
        return Bug(self.path, self.language, lines, start, start + max(count - 1, 0), insert=not count)

    def replacement(self, bug: Bug) -> Lines:
        """What a right `Proposal` holds."""
        return bug.text + self.new if bug.insert else self.new


def mine_fixes(repo: Repository, limit: int = 10**9, tip: str = "HEAD") -> Iterator[MinedFix]:
    """The commits that call themselves fixes and change production code in one small hunk, newest first."""
    return (fix for fix in mine_hunks(repo, limit, tip, most_files=1) if fix.hunks == 1 and fix.called_a_fix)


def mine_hunks(
    repo: Repository, limit: int = 10**9, tip: str = "HEAD", most_files: int = MOST_FILES
) -> Iterator[MinedFix]:
    """Commits of one small hunk, and the one-line hunks of somewhat larger ones, whatever their messages."""
    commits = list_commits(repo, repo.commit(tip), limit)
    seen = set()  # a fix is often made again on another branch
    for start in range(0, len(commits), COMMITS_PER_BATCH):
        for fix in _mine_batch(repo, commits[start : start + COMMITS_PER_BATCH], most_files):
            if (fix.old, fix.new) not in seen:
                seen.add((fix.old, fix.new))
                yield fix


def _mine_batch(repo: Repository, commits: Sequence[Commit], most_files: int) -> Iterator[MinedFix]:
    changed = {
        commit: [change for change in changes if _is_production(change.path)]
        for commit, changes in file_changes(repo, commits).items()
    }
    small = {
        commit: changes
        for commit, changes in changed.items()
        if 0 < len(changes) <= most_files
        and all(change.old_blob and change.blob and change.old_path == change.path for change in changes)
    }
    said = messages(repo, list(small))
    blobs = read_blobs(repo, {blob for changes in small.values() for each in changes for blob in each[2:]})
    for commit in commits:
        found = [
            (change, *part) for change in small.get(commit.id, ()) for part in _code_hunks(change, blobs)
        ]
        for change, language, hunk, old, new in found if len(found) <= MOST_HUNKS else ():
            fix = MinedFix(
                commit.id,
                commit.parent,
                change.path,
                language,
                change.old_blob,
                hunk,
                old,
                new,
                hunks=len(found),
                called_a_fix=bool(_FIX_WORDS.search(said[commit.id])),
            )
            if _is_small(fix) and (fix.one_line or fix.hunks == 1):
                yield fix


def _is_production(path: str) -> bool:
    language = language_of(path)
    return language is not None and role_of_path(language, path) is None


def _is_small(fix: MinedFix) -> bool:
    """Code at the left margin is imports, constants and headers."""
    lines = [line for line in fix.old + fix.new if line.strip()]
    return (
        fix.hunk.old_start > 0
        and max(len(fix.old), len(fix.new)) <= MOST_LINES
        and all(line[0] in " \t" and len(line) <= LONGEST_LINE for line in lines)
    )


def _code_hunks(
    change: FileChange, blobs: dict[str, bytes | None]
) -> Iterator[tuple[str, Hunk, Lines, Lines]]:
    """The hunks that change more than comments and layout, up to one more than a commit may have."""
    language = language_of(change.path)
    try:
        before, after = (decode(blobs.get(blob) or b"").text for blob in (change.old_blob, change.blob))
    except Unreadable:
        return
    if not (language and before and after):
        return
    old_lines, new_lines = split_lines(before), split_lines(after)
    found = 0
    for hunk in hunks(before.encode(errors="replace"), after.encode(errors="replace")):
        old = old_lines[hunk.old_start - 1 : hunk.old_start - 1 + hunk.old_count]
        new = new_lines[hunk.new_start - 1 : hunk.new_start - 1 + hunk.new_count]
        if without_breaks(lex(language, old)) == without_breaks(lex(language, new)):
            continue
        if all(line.lstrip().startswith(('"""', "'''")) for line in old + new):
            continue
        if not _ends_in_prose("\n".join(old_lines[: hunk.old_start - bool(old)]), language.line_comment):
            yield language.name, hunk, old, new
            if (found := found + 1) > MOST_HUNKS:
                return


def _ends_in_prose(text: str, comment: str) -> bool:
    """Whether a docstring or a block comment is left open."""
    if comment == "#":
        return bool(text.count('"""') % 2 or text.count("'''") % 2)
    return max(text.rfind(" /*"), text.rfind("\t/*"), text.rfind("\n/*")) > text.rfind("*/")
