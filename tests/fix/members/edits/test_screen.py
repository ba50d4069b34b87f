"""Code that cannot compile is not offered, and sound code of the same shape still is."""

import textwrap

import pytest

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.search import ProjectContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.filters.screen import Screen
from ctxrepair.fix.members.member import Bug
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.lexer import lex

JAVA = """
    class Base { int depth() { return 0; } }
    class Shelf extends Base {
        private int size;
        private String name;
        private int[] widths;
        private Shelf next;

        Shelf(int size) {
            this.size = size; // constructor
        }

        boolean isFull() { return size > 9; }
        String label() { return name; }
        void clear() { size = 0; }
        void put(String title, int width) { size++; }

        int room(int limit, boolean strict, String title, Shelf other) {
            int free = limit - size; // value
            put(title, limit); // statement
            if (limit > size) { // condition
                free++;
            }
            for (int width : widths) {
                free -= width; // loop
            }
            Runnable task = () -> {
                clear(); // lambda
            };
            return free;
        }
    }
"""


def passes(path, source, marker, replacement):
    lines = tuple(textwrap.dedent(source).split("\n"))
    number = next(number for number, line in enumerate(lines, 1) if line.endswith(f" {marker}"))
    language = language_of(path)
    site = BugSite(Bug(path, language.name, lines, number, number))
    candidate = lex(language, [site.indent.removeprefix("\n") + replacement])
    return Screen(BugContext(site, ProjectContext())).passes(candidate)


@pytest.mark.parametrize(
    ("place", "unsound", "sound"),
    [
        ("constructor", "return this;", "return;"),
        ("value", "int free = strict;", "int free = limit;"),
        ("value", "int free = other.label();", "int free = other.next.size;"),
        ("value", "int free = widths;", "int free = widths[limit] + widths.length;"),
        ("value", "int free = limit - title;", "int free = limit - other.depth();"),
        ("value", "int free = clear();", "int free = depth();"),
        ("value", "static int free = limit;", "final int free = limit;"),
        ("statement", "put(limit, title);", "put(title + limit, size);"),
        ("statement", "other.put(title, strict);", "other.put(null, 0);"),
        ("statement", "next = title;", "next = other;"),
        ("statement", "if (strict) break;", "if (strict) return 0;"),
        ("statement", "len(title);", "put(name, limit);"),
        ("condition", "if (limit) {", "if (strict) {"),
        ("condition", "if (!other && strict) {", "if (!other.isFull() && strict) {"),
        ("condition", "if (title == limit) {", "if (title == null) {"),
        ("condition", "if (limit == null) {", "if (limit == 'a') {"),
        ("loop", "return;", "continue;"),
        ("loop", "return strict;", "return width;"),
        ("lambda", "put(size, size);", "return;"),
    ],
)
def test_java(place, unsound, sound):
    assert passes("Shelf.java", JAVA, place, sound)
    assert not passes("Shelf.java", JAVA, place, unsound)


@pytest.mark.parametrize(
    ("path", "header", "end"),
    [
        ("a.go", "package a\nfunc room(limit int, size int, strict bool) int {", "\n}"),
        ("a.kt", "fun room(limit: Int, size: Int, strict: Boolean): Int {", "\n}"),
        ("a.rs", "fn room(limit: usize, size: usize, strict: bool) -> usize {", ";\n}"),
        ("a.cs", "class A {\nint Room(int limit, int size, bool strict) {", ";\n}\n}"),
    ],
)
def test_a_truth_is_not_returned_for_a_number(path, header, end):
    terminator, _, closing = end.partition("\n")
    source = f"{header}\n    return limit{terminator} // here\n{closing}\n"
    assert passes(path, source, "here", f"return size{terminator}")
    assert not passes(path, source, "here", f"return strict{terminator}")


def test_a_closing_brace_is_given_no_modifier():
    source = "class A {\n    void f() {\n        g();\n    } // here\n}\n"
    assert not passes("A.java", source, "here", "static }")


def test_each_language_has_its_own_builtins():
    go = "package a\nfunc f(items []int) int {\n    return 0 // here\n}\n"
    assert passes("a.go", go, "here", "return cap(items)")
    assert not passes("a.go", go, "here", "return sum(items)")


def test_a_member_is_told_from_a_variable_of_the_same_name():
    script = "class Cart {\n  items = [];\n  add(price) {}\n  first(item) {\n    return 0; // here\n  }\n}\n"
    assert passes("a.js", script, "here", "return item?.price;")
    assert passes("a.js", script, "here", "return this.items[0];")
    assert not passes("a.js", script, "here", "return items[0];")
    c = "int f(int size) { return size; }\nint g(struct box *box) {\n    return 0; // here\n}\n"
    assert passes("a.c", c, "here", "return box->size;")


def test_a_method_that_owes_a_value_keeps_its_last_return(offers):
    source = "class Bank {\n  long report(Account account) {\n    return account.total(); // <\n  }\n}\n"
    found = offers("Bank.java", source, top=0)
    assert len(found) > 20
    assert all("return" in text or "throw" in text for text in found)
    assert "if (account != null) { return account.total(); }" not in found


def test_a_value_that_was_just_stored_is_not_overwritten(offers):
    source = "def place(box, left, top):\n    box.left = left\n    box.top = left  # <\n"
    found = offers("a.py", source, top=0)
    assert "box.top = top" in found
    assert "box.left = top" not in found
