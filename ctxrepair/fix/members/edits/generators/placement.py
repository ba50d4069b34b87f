"""Where a statement starts and ends, and how far a new one is indented."""

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.templates import connectives
from ctxrepair.syntax.lexer import BREAK, Tokens, is_break, nesting
from ctxrepair.syntax.sequences import is_balanced, joined, lines_of, reindented

LONGEST_STATEMENT = 5  # lines
MOST_TOKENS = 50  # in a statement that is copied
REACH = 200  # tokens above the bug, in which its statement may start
MOST_LEVELS = 3  # of indentation that are tried, where indentation closes blocks

# A line that starts with one of these is no statement that could stand elsewhere.
_NO_STATEMENT = ("else", "elif", "except", "finally", "catch", "case", "def", "class", ".", "}", ")", "@")
# A line that ends with one of these goes on in the next.
_UNFINISHED = ("(", ",", "[", "+", "=", "\\")


def starts_statement(site: BugSite) -> bool:
    """Whether a statement could be put before the bug's lines."""
    if len(site.tokens) < 2 or site.tokens[1] in _NO_STATEMENT:
        return False
    return not site.above or site.above[-1] not in (*_UNFINISHED, *connectives(site.language))


def statement_at(lines: list[Tokens], position: int) -> Tokens:
    """The short statement that starts on a line, with its block, not indented; empty if there is none."""
    if position < 0:
        return ()
    statement: Tokens = ()
    for at in range(position, min(position + LONGEST_STATEMENT, len(lines))):
        statement += lines[at]
        if len(statement) < 2 or statement[1] in _NO_STATEMENT or len(statement) > MOST_TOKENS:
            break
        indent = statement[0]
        next_is_deeper = at + 1 < len(lines) and len(lines[at + 1][0]) > len(indent)
        if is_balanced(statement) and not next_is_deeper and statement[-1] not in (",", ":"):
            return reindented(statement, indent, BREAK)
    return ()


def indents_after(site: BugSite) -> list[str]:
    """The breaks that a statement after the bug's lines could start with, the deepest first."""
    lines = lines_of(site.above[-REACH:] + site.tokens) or [(BREAK,)]
    current = _indent_of_last_statement(lines)
    following = site.below[0] if site.below and is_break(site.below[0]) else BREAK
    opens_block = lines[-1][-1] in (":", "{")
    if opens_block and len(following) > len(current):
        return [following]
    if opens_block:
        return [current + site.indent_step]
    if not site.language.indented or not site.bug.insert:
        return [current]

    # The statement may also come after the blocks that end here, though not after the method.
    shallowest = max(len(following), len(_body_indent(site)))
    indents = [current[:size] for size in range(len(current), shallowest - 1, -len(site.indent_step))]
    return indents[:MOST_LEVELS] or [current]


def _indent_of_last_statement(lines: list[Tokens]) -> str:
    """That of the line on which the last line's brackets were opened, unless it ends a block."""
    if lines[-1][-1] != "}":
        for at in reversed(range(len(lines))):
            closed_from_above, _ = nesting(joined(lines[at:]))
            if not closed_from_above:
                return lines[at][0]
    return lines[-1][0]


def _body_indent(site: BugSite) -> str:
    """The break before a statement at the top of the enclosing method."""
    if not site.method:
        return BREAK
    from_header = site.method_above + site.tokens
    header_indent = from_header[0] if from_header else BREAK
    return header_indent + site.indent_step
