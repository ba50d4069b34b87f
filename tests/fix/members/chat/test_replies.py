"""From what chat models really write to the bug's new lines."""

import pytest

from ctxrepair.fix.members.chat.replies import code_in
from ctxrepair.fix.members.chat.restating import replacement_in
from ctxrepair.fix.members.member import Bug
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.models.server import Reply

PYTHON = '''\
def mean(values, default):
    """Of those that are known."""
    known = [value for value in values if value]  # not None
    total = sum(known)
    result = total / len(values)
    log.debug("mean is %s", result)
    return result'''
FIX = "result = total / len(known)"
FIXED = PYTHON.replace("len(values)", "len(known)")
JAVA = "class A {\n\tvoid close(File file) {\n\t\tfile.close();\n\t}\n}"


def read(text, source=PYTHON, line=5, cut_off=False, insert=False):
    language = "java" if source == JAVA else "python"
    bug = Bug("a", language, tuple(source.split("\n")), line, line, insert)
    code = code_in(Reply(text, cut_off))
    return code and replacement_in(SyntaxCheck(bug), code)


@pytest.mark.parametrize(
    "reply",
    [
        FIX,
        f"`{FIX}`",
        f"```python\r\n    {FIX}\r\n```\r\nIt divides by the right count.",
        f"Instead of\n```\nresult = 1\n```\nwrite: ```py\n{FIX}```",
        f"1. Replace it:\n   ~~~\n   {FIX}\n   ~~~",
        f"```python\n{FIX}",
        f"<think>Maybe\n```\nresult = 0\n```\n</think>{FIX}",
        f"Maybe\n```\nresult = 0\n```\n</think>\n{FIX}",
        "```diff\n@@ -4,2 +4,2 @@\n     total = sum(known)\n"
        f"-    result = total / len(values)\n+    {FIX}\n```",
        f"```\n{FIXED}\n```",
        f"```\nimport log\n\n{FIXED}\n\nprint(mean([1], 0))\n```",
        f"```\ntotal=sum( known )  # all\n{FIX}\n```",
        f"```\ntotal = 0\n# BUG START\n{FIX}\n# BUG END\nreturn 0\n```",
        "def mean(values, default):\n  known = [value for value in values if value]\n"
        f"  total = sum(known)\n  {FIX}",
    ],
)
def test_only_the_fix_is_taken(reply):
    assert read(reply) == (f"    {FIX}",)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot help with that.",
        "```",
        f"<think>It is\n```\n{FIX}\n```",
        FIXED.replace("sum(", "fsum(").replace("debug", "info"),
        "def mean(values, default):\n    return fsum(values) / len(values) if values else default",
    ],
)
def test_what_holds_no_fix_gives_none(reply):
    assert read(reply) is None


def test_a_reply_that_is_cut_off_counts_only_if_the_fix_had_ended():
    assert read("```\nresult = total", cut_off=True) is None
    assert read("```\ncount = len(known)\nresult = total", cut_off=True) is None
    assert read(f"```\n{FIX}\n```\nThis is beca", cut_off=True) == (f"    {FIX}",)
    assert read(f"```\n{FIXED}\ndef median(", cut_off=True) == (f"    {FIX}",)


@pytest.mark.parametrize(("before", "after"), [("", ""), ("class A {\nvoid close(File file) {\n", "\n}\n}")])
def test_a_fix_keeps_its_own_closing_brace(before, after):
    reply = f"{before}if (file != null) {{\n  file.close();\n}}{after}"
    assert read(reply, JAVA, 3) == ("\t\tif (file != null) {", "\t\t\tfile.close();", "\t\t}")


def test_a_deletion_is_an_empty_block_or_the_context_alone():
    assert read("```\n```") == ()
    assert read(FIXED.replace(f"    {FIX}\n", "")) == ()
    assert read("total = sum(known)") == ("    total = sum(known)",)


@pytest.mark.parametrize("restated", ["", "total = sum(known)\n"])
def test_an_insertion_follows_the_given_line_once(restated):
    lines = read(f"{restated}if not known:\n    return default", line=4, insert=True)
    assert lines == ("    total = sum(known)", "    if not known:", "        return default")


def test_blank_lines_strings_and_alignment_are_kept():
    written = 'text = """a  \n\n  b\n"""\n\nresult = f(text,\n           total)'
    assert read(written) == (
        '    text = """a  ',
        "",
        "  b",
        '"""',
        "",
        "    result = f(text,",
        "               total)",
    )
