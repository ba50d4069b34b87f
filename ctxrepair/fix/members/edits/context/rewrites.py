"""The recent changes as tokens, and what they say the faulty line used to be."""

from typing import NamedTuple

from ctxrepair.fix.members.edits.context.recent import RecentHunk
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.syntax.lexer import Tokens, lex
from ctxrepair.syntax.sequences import closest_line, first_line, lines_of


class Rewrite(NamedTuple):
    """A `RecentHunk`, as lines of tokens."""

    old: list[Tokens]
    new: list[Tokens]
    age: int
    same_file: bool
    above: Tokens
    below: Tokens


def lex_rewrites(site: BugSite, changes: list[RecentHunk]) -> list[Rewrite]:
    rewrites = []
    for hunk in changes:
        old = lines_of(lex(site.language, hunk.old))
        new = lines_of(lex(site.language, hunk.new))
        above, below = lex(site.language, [hunk.above]), lex(site.language, [hunk.below])
        rewrites.append(Rewrite(old, new, hunk.age, hunk.same_file, above, below))
    return rewrites


def former_lines(site: BugSite, rewrites: list[Rewrite]) -> list[Tokens]:
    """What the bug's first line was before each change to it, newest first; empty where it was added."""
    versions = []
    code = first_line(site.tokens)
    for rewrite in rewrites:
        if rewrite.same_file and code and any(line[1:] == code for line in rewrite.new):
            code = closest_line(code, rewrite.old)[1:]
            versions.append(code)
    return versions
