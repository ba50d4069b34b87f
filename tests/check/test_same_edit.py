"""The edit of one method, made in its look-alike."""

import textwrap

import pytest

from ctxrepair.check.look_alike import LookAlike
from ctxrepair.check.same_edit import with_same_edit
from ctxrepair.check.token_diff import TokenDiff
from ctxrepair.syntax.compare import compare
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.parse import parse

PLAIN = """\
def save(path, data):
    out = open(path)
    for row in data:
        out.write(row * 100)
    total = len(data) // 100
    return total + 1"""
COMMENTED = """\
    def save(path, data):  # one
        # two
        out = open(path)  # three
        for row in data:
            out.write(row * 100)

        total = len(data) // 100  # four
        # five
        return total + 1  # six"""


def same_edit(old, new):
    language = language_of("a.py")
    (change,) = compare(parse(language, PLAIN), parse(language, PLAIN.replace(old, new)))
    diff = TokenDiff(change.old, change.new)
    lines = with_same_edit(diff, LookAlike(diff, COMMENTED), COMMENTED)
    return lines and "\n".join(lines)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("// 100", "// 10"),
        (" // 100", ""),
        ("// 100", "// 100 + 2"),
        ("+ 1", "+ 2"),
        (" + 1", ""),
        ("+ 1", "+ 1 - path"),
        ("out = open", "out = file = open"),
        ("def save", "async def save"),
    ],
)
def test_an_edit_within_a_line_keeps_comments_and_indentation(old, new):
    assert same_edit(old, new) == COMMENTED.replace(old, new)


def test_new_lines_are_indented_as_their_neighbours():
    guard = "    if data is None:\n        return None\n"
    edited = same_edit("    out = open", f"{guard}    out = open")
    assert edited == COMMENTED.replace("# one\n", "# one\n" + textwrap.indent(guard, "    "))


def test_an_edit_that_indents_other_lines_or_would_drop_a_comment_is_not_offered():
    assert same_edit("    total = len", "    if data:\n        total = len") is None
    assert same_edit("// 100\n    return total + 1", "% 7 or [path]") is None
