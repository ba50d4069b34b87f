"""Making an edit again in another place. There is no edit unless all of it is known."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from ctxrepair.check.leftovers.leftover import LineEdits, replace_row
from ctxrepair.check.leftovers.reading.diff import Block
from ctxrepair.check.leftovers.reading.lines import (
    find_whole,
    indentation,
    is_comment,
    is_name,
    is_quoted,
    names_in,
    spans_of_tokens,
    tokens_of,
)
from ctxrepair.check.leftovers.reading.paths import FileKind
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.check.leftovers.same_edit.rewrites import Action, EditSite, LineRewrite
from ctxrepair.impact.report import LineEdit
from ctxrepair.syntax.lexer import nesting
from ctxrepair.syntax.sequences import positions_of

LONGEST_REPEATED_BLOCK = 12  # lines
SCOPE = 40  # lines above a place, in which its variables are sought
_VARIABLE = r"(?<![\w.]){}\s*(:?=[^=]|[,):])"  # assigned, or a parameter


def repeat_rewrite(
    rewrite: LineRewrite, site: EditSite, path: str, row: int, search: TextSearch
) -> LineEdits:
    """The whole block if the place has all of its old lines, or else the one replacement."""
    block = site.block
    lines = search.lines(path)
    first = row - (site.old_row - block.old_rows.start)
    if _block_fits(block, lines, first):
        added = _reindented(block.added, indentation(site.old_line), indentation(lines[row]))
        edit = LineEdit(path, first + 1, first + len(block.old_rows), added)
    elif _stands_alone(rewrite, site) and _suits(rewrite, site, lines[row]):
        edit = replace_row(path, row, _with_replacement(rewrite, site, lines[row]))
    else:
        return ()
    if _brings_unknown_name(edit, site, search):
        return ()
    return (edit,)


def _block_fits(block: Block, lines: Sequence[str], first: int) -> bool:
    """An insertion has no old lines, so those on both sides of it must agree."""
    if max(len(block.old_rows), len(block.rows)) > LONGEST_REPEATED_BLOCK:
        return False
    # A brace that it opens is closed by another block.
    if nesting(chain(*map(tokens_of, block.removed))) != nesting(chain(*map(tokens_of, block.added))):
        return False
    margin = int(not block.old_rows)
    start, stop = block.old_rows.start - margin, block.old_rows.stop + margin
    if start < 0 or first < margin:
        return False
    old = block.file.old_lines[start:stop]
    here = lines[first - margin : first - margin + len(old)]
    return list(map(tokens_of, old)) == list(map(tokens_of, here))


def _stands_alone(rewrite: LineRewrite, site: EditSite) -> bool:
    """Whether it is a replacement that needs no other part of its block."""
    block = site.block
    if rewrite.action != Action.REPLACE or site.splices > 1 or len(block.old_rows) != len(block.rows):
        return False
    if len(rewrite.old) == len(rewrite.new) == 1:
        return True
    return len(block.rows) == 1 and nesting(rewrite.old) == nesting(rewrite.new)


def _suits(rewrite: LineRewrite, site: EditSite, line: str) -> bool:
    """One token can stand for another anywhere. Anything longer needs a like place."""
    if len(rewrite.old) == len(rewrite.new) == 1:
        return True
    old_tokens, tokens = tokens_of(site.old_line), tokens_of(line)
    size = len(rewrite.old)
    for start in positions_of(rewrite.old, tokens):
        same_before = tokens[:start][-1:] == old_tokens[: site.start][-1:]
        same_after = tokens[start + size :][:1] == old_tokens[site.start + size :][:1]
        if not same_before and not same_after:
            return False
    return is_comment(line) == is_comment(site.old_line)


def _with_replacement(rewrite: LineRewrite, site: EditSite, line: str) -> str:
    new_text = ""
    if rewrite.new:
        new_line = site.new_line
        new_spans = spans_of_tokens(new_line)[site.new_start : site.new_start + len(rewrite.new)]
        new_text = new_line[new_spans[0][0] : new_spans[-1][1]]

    spans = spans_of_tokens(line)
    done_from = len(spans)
    for start in reversed(positions_of(rewrite.old, tokens_of(line))):
        if start + len(rewrite.old) <= done_from:
            done_from = start
            line = _spliced(line[: spans[start][0]], new_text, line[spans[start + len(rewrite.old) - 1][1] :])
    return line


def _spliced(before: str, middle: str, after: str) -> str:
    """Where something is only taken out, one of the spaces beside it goes too."""
    if middle:
        if is_name(before[-1:]) and is_name(middle[0]):
            middle = f" {middle}"
        if is_name(middle[-1]) and is_name(after[:1]):
            middle = f"{middle} "
        return before + middle + after
    if not before.strip() or before.endswith(("(", "[")):
        return before + after.lstrip()
    if is_name(after[:1]):
        return before + after
    return before.rstrip() + after


def _brings_unknown_name(edit: LineEdit, site: EditSite, search: TextSearch) -> bool:
    """Whether it uses a variable or an import that the edited place has, and this one lacks."""
    if search.diff.kind_of(edit.path) not in (FileKind.CODE, FileKind.TEST):
        return False
    source, first_row = site.block.file, site.block.rows.start
    near_source = "\n".join(source.new_lines[max(first_row - SCOPE, 0) : first_row])
    near_here = "\n".join(search.lines(edit.path)[max(edit.line - SCOPE, 0) : edit.end_line])
    for name in _free_names(edit.lines):
        if find_whole(near_here, name) >= 0:
            continue
        if name in near_source and re.search(_VARIABLE.format(re.escape(name)), near_source):
            return True
        rows_in_source = search.rows_with(source.path, name)
        if rows_in_source and rows_in_source[0] < first_row and not search.rows_with(edit.path, name):
            return True
    return False


def _free_names(lines: Sequence[str]) -> Iterator[str]:
    """Those that a scope must provide: no member, no number, and nothing in a comment or a string."""
    for line in lines:
        for name in names_in(line):
            column = find_whole(line, name)
            is_member = line[:column].endswith((".", "->"))
            if not (is_member or name[0].isdigit() or is_comment(line, column) or is_quoted(line, column)):
                yield name


def _reindented(lines: Sequence[str], old: str, new: str) -> tuple[str, ...]:
    shifted = []
    for line in lines:
        if line.strip() and line.startswith(old):
            line = new + line.removeprefix(old)
        shifted.append(line)
    return tuple(shifted)
