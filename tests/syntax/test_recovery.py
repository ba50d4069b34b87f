"""Syntax that a grammar lacks costs at most the method that it is in, and is reported."""

import pytest

from ctxrepair.api import Workspace
from ctxrepair.feedback import quiet
from ctxrepair.syntax.extract import outline_file
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.sections import first_unread_line

CLASSES = {
    "kt": "class Cart {\n  fun before() = one()\n\n  %s\n\n  fun after() {\n    two()\n  }\n}\n",
    "ts": "class Cart {\n  before() { one(); }\n\n  %s\n\n  after() {\n    two();\n  }\n}\n",
    "java": "class Cart {\n  void before() { one(); }\n\n  %s\n\n  void after() {\n    two();\n  }\n}\n",
    "cpp": "class Cart {\n  void before() { one(); }\n\n  %s\n\n  void after() {\n    two();\n  }\n};\n",
}
GUARD = "fun odd(x: Any) = when (x) {\n    is Int if x > 0 -> inner()\n    else -> 0\n  }"
NEW_SYNTAX = [
    ("kt", GUARD, 5),
    ("kt", "context(log: Logger)\n  fun odd() = inner()", 4),
    ("kt", "context(log: Logger, db: Db) fun odd() {\n    inner()\n  }", 4),
    ("kt", 'fun odd() = inner($$"é $price $${x} {")', 4),
    ("kt", "val items: List<Int>\n    field = mutableListOf()\n  fun odd() = inner()", 5),
    ("kt", "fun odd() {\n    val [a, b] = pair\n    inner()\n  }", 5),
    ("ts", 'async odd() {\n    const m = await f<typeof import("x")>();\n    inner();\n  }', 5),
    ("ts", "odd() {\n    for (await using r of all) {\n      inner();\n    }\n  }", 5),
    ("ts", "odd() { // why\n    for (using r of all) { inner(/[}]/); }\n  }", 5),
    ("java", "void odd() {\n    var p = q with { x = 1; };\n    inner();\n  }", 5),
    (
        "cpp",
        "void odd() {\n    auto r = ^^int;\n    template for (auto m : all) { inner(x.[:m:]); }\n  }",
        6,
    ),
]


def outline_of(extension, code):
    return outline_file(language_of(f"a.{extension}"), f"a.{extension}", code.encode())


@pytest.mark.parametrize(("extension", "member", "line"), NEW_SYNTAX)
def test_the_class_keeps_its_methods_and_their_calls(extension, member, line):
    outline = outline_of(extension, CLASSES[extension] % member)
    calls = {method.local_name: [call.name for call in method.calls] for method in outline.methods}
    assert list(calls) == ["Cart.before", "Cart.odd", "Cart.after"]
    assert (calls["Cart.before"], calls["Cart.after"]) == (["one"], ["two"])
    assert "inner" in calls["Cart.odd"]
    assert first_unread_line(outline.parsed) == line


def test_a_class_may_hold_much_new_syntax():
    members = [f"context(log: Logger)\n  {GUARD.replace('odd', f'odd{number}')}" for number in range(60)]
    assert len(outline_of("kt", CLASSES["kt"] % "\n  ".join(members)).methods) == 62


def test_an_error_that_the_parser_contains_is_left_to_it():
    code = CLASSES["ts"] % "odd(a: number): string {\n    inner();\n  }"  # Flow's types, in JavaScript
    assert [method.name for method in outline_of("js", code).methods] == ["before", "odd", "after"]


def test_macros_that_cost_no_method_are_not_reported():
    outline = outline_of("c", "int f(void) {\n  return CALL(int, ->, 1);\n}\n")
    assert outline.parsed.tree.root_node.has_error
    assert first_unread_line(outline.parsed) == 0


def test_impact_says_it_once_and_the_check_only_of_the_edit(repo):
    repo.commit({f"p{number}/Cart.kt": CLASSES["kt"] % GUARD for number in range(5)})
    workspace = Workspace(repo.path)

    def said(ask):
        with quiet() as notices:
            ask()
        return [text for text in notices if "syntax" in text]

    [once] = said(lambda: workspace.impact("p0/Cart.kt:2", encoder="lexical"))
    assert "p0/Cart.kt:5, p1/Cart.kt:5, p2/Cart.kt:5 and in 2 more files" in once
    repo.edit("p0/Cart.kt", "two()", "three()")
    repo.git("add", "-A")
    assert said(workspace.check) == []
    repo.edit("p1/Cart.kt", "is Int", "is Long")
    repo.git("add", "-A")
    [about_the_edit] = said(workspace.check)
    assert "at p1/Cart.kt:5;" in about_the_edit
