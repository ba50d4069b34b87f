"""Files of extreme shapes are indexed, or skipped by name. None of them stops a command."""

import pytest
from samples import edit_one_twin, names

from ctxrepair.index.columns import file_columns
from ctxrepair.index.imports.placement import Placement
from ctxrepair.index.tables import Entry, entries_of
from ctxrepair.syntax import limits
from ctxrepair.syntax.languages import language_of


def numbered(text, count):
    return "".join(text.replace("§", str(number)) for number in range(count))


def java(body):
    return f"class A {{ void f() {{\n{body}\n}} }}"


SKIPPED = {
    "Chain.java": (java("a" + ".f(a)\n" * 20_000 + ";"), "too long a chain"),
    "chain.js": ("function f() { a" + ".f(a)" * 20_000 + " }", "too long a chain"),
    "statements.py": (numbered("a§=1\n", 380_000), "words, punctuation marks and lines"),
    "Words.java": (java("a " * 800_000), "words, punctuation marks and lines"),
    "lines.py": ("a\n" * 300_000, "lines and semicolons"),
    "Name.java": (f"class {'A' * 100_000} {{ void f() {{}} }}", "full name"),
    "owners.cpp": ("void " + "a::" * 3000 + "f() {}", "full name"),
    "Imports.java": (numbered("import a§.*;", 2000) + java(numbered("T§.g();", 2000)), "too many imports"),
}
INDEXED = {
    "Ladder.java": java("if (a) b(); else " * 2000 + "b();"),
    "decorators.py": "@a\n" * 5000 + "def f(): pass\n",
    "quotes.c": 'void f() {}\n"' + '\\"' * 200_000,
    "word.py": "def f(): return " + "A" * 2_000_000,
    "annotations.kt": "fun f() {}\nclass A " + "@a() " * 50 + "x\n",
    "annotation_last.kt": "fun f() {}\nval x = 1\n@a(",
    "setter_last.kt": "fun f() {}\nvar x = 1\nset(a",
}


def test_a_file_past_a_limit_is_skipped_by_name(bank):
    bank.commit({path: text.encode() for path, (text, _) in SKIPPED.items()})
    done = bank.ctx("impact", "totalDebits")
    assert "totalCredits" in done.stdout
    for path, (_, reason) in SKIPPED.items():
        [line] = [line for line in done.stderr.splitlines() if f"skipped {path}," in line]
        assert reason in line


def test_odd_shapes_within_the_limits_are_indexed(repo):
    repo.commit({path: text.encode() for path, text in INDEXED.items()})
    assert sorted(each["path"] for each in repo.json("impact", *INDEXED)["targets"]) == sorted(INDEXED)


def test_a_file_of_fifty_thousand_lines_is_indexed(repo):
    body = "    # Add the one to the other.\n    total = helper(a.size, b) + 1\n\n" * 8
    repo.commit({"large.py": numbered(f"def f§(a, b):\n{body}", 2000).encode()})
    assert names(repo.json("impact", "large.py:49999"), "targets") == ["f1999"]


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("syntax.matches.MOST_MATCHES", 1000, "declarations, calls and comments"),
        ("index.columns.MOST_TERMS", 1000, "words in its methods"),
    ],
)
def test_what_takes_too_much_memory_gets_no_rows(monkeypatch, limit, value, reason):
    monkeypatch.setattr(f"ctxrepair.{limit}", value)
    code = numbered("def f§(a): g(a)\n", 1000).encode()
    rows = file_columns(language_of("a.py"), Entry("a.py", "", ""), Placement(), code)
    assert reason in entries_of(rows)[0].problem
    assert len(rows["method.line"]) == 0


def test_fix_answers_beside_huge_lines_and_unclosed_comments(repo):
    numbers, comments = "1," * 50_000, "/* " * 30_000
    repo.commit({"a.rs": f'fn f(a: u8) -> u8 {{\n  g([{numbers}]);\n  g(r#""{comments}"#);\n  a + 1\n}}\n'})
    assert repo.json("fix", "a.rs:4", "--models", "edits")["results"]
    assert "too long" in repo.ctx("fix", "a.rs:2", "--models", "edits").stderr


def test_the_steps_of_one_file_share_a_clock(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", -1)
    with limits.time_limit():
        monkeypatch.setattr(limits, "MAX_SECONDS", 1000)
        with limits.time_limit():
            assert limits.out_of_time()
    assert not limits.out_of_time()


def test_an_edited_file_that_the_index_skips_is_named_and_the_rest_is_checked(bank):
    chain = "class A { A f(A a) {\n return a" + ".f(a)\n" * 20_000 + "; } }"
    bank.commit({"A.java": chain})
    bank.edit("A.java", "return a", "return this")
    edit_one_twin(bank)
    bank.git("add", ".")
    for command in ("check", "impact"):
        done = bank.ctx(command)
        assert ("skipped A.java" in done.stderr, "totalCredits" in done.stdout) == (True, True)
