"""T5APR reads one function without comments, and answers on one line."""

import pytest

from ctxrepair.fix.members import t5apr
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.member import Bug
from ctxrepair.fix.validity import SyntaxCheck

JAVA = (
    "class A {",
    "    int other;",
    "    int f(int a) { /* twice */",
    "        a += 2; // why",
    "        a *= 2;",
    "        return a;",
    "    }",
    "}",
)
PYTHON = ("def f(a):", '    """Doc."""', "    b = a.size  # why", "    return b")


def laid_out(bug, answer):
    return t5apr.laid_out(BugSite(bug), SyntaxCheck(bug), answer)


def test_it_sees_its_function_alone_and_no_comment():
    seen = t5apr.as_trained(BugSite(Bug("A.java", "java", JAVA, 4, 5)))
    assert " ".join(" ".join(seen.lines).split()) == "int f(int a) { a += 2; a *= 2; return a; }"
    assert [line.strip() for line in seen.text] == ["a += 2;", "a *= 2;"]


@pytest.mark.parametrize(
    ("bug", "answer", "lines"),
    [
        (Bug("A.java", "java", JAVA, 4, 5), "a += 3; a *= 2;", ["a += 3; // why", "a *= 2;"]),
        (Bug("A.java", "java", JAVA, 5, 5), "if (a > 0) { a *= 2; }", ["if (a > 0) {", "    a *= 2;", "}"]),
        (Bug("A.java", "java", JAVA, 5, 5, insert=True), "a--;", ["a *= 2;", "a--;"]),
        (Bug("a.py", "python", PYTHON, 3, 3), "b = a.size + 1", ["b = a.size + 1  # why"]),
    ],
)
def test_its_one_line_is_laid_out_again_with_the_comments_kept(bug, answer, lines):
    indent = bug.text[0].removesuffix(bug.text[0].lstrip())
    assert laid_out(bug, answer) == tuple(indent + line for line in lines)
