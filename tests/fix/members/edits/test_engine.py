"""What the built-in engine suggests, and what it must never suggest."""

import ast

import pytest

from ctxrepair.fix.members.edits.generators.templates import fill
from ctxrepair.syntax.languages import EXTENSIONS, language_named
from ctxrepair.syntax.lexer import lex, nesting


def test_off_by_one_in_a_loop(offers):
    source = """
        class Sum {
            int total(int[] values) {
                int sum = 0;
                for (int i = 0; i <= values.length; i++) { // <
                    sum += values[i];
                }
                return sum;
            }
        }
    """
    assert "for (int i = 0; i < values.length; i++) {" in offers("Sum.java", source)


def test_misspelt_name(offers):
    source = """
        def area(width, height):
            return width * heigth  # <
    """
    assert offers("a.py", source)[0] == "return width * height"


def test_copied_line_keeps_the_wrong_variable(offers):
    source = """
        class Box:
            def __init__(self, left, top):
                self.left = left
                self.top = left  # <
    """
    assert "self.top = top" in offers("a.py", source)


def test_member_of_a_type_declared_in_another_file(offers):
    account = "class Account {\n    public long getBalance() { return 0; }\n}\n"
    source = """
        class Bank {
            long report(Account account) {
                return account.getBalanse(); // <
            }
        }
    """
    assert offers("Bank.java", source, {"Account.java": account})[0] == "return account.getBalance();"


def test_argument_named_by_a_signature_in_another_file(offers):
    source = """
        from net import fetch

        def load(url, timeout):
            return fetch(url)  # <
    """
    found = offers("a.py", source, {"net.py": "def fetch(url, retries=0, timeout=None):\n    pass\n"})
    assert "return fetch(url, timeout=timeout)" in found


def test_what_the_line_was_before_a_recent_commit(repo, offers):
    source = "def mask(flags):\n    return flags & {}\n"
    repo.commit({"a.py": source.format("0x7F3")})
    assert "return flags & 0x7F3" in offers("a.py", source.format("0x7E1  # <"))


def test_what_the_line_was_before_its_file_was_renamed(repo, offers):
    source = "def mask(flags):\n    return flags & {}\n"
    repo.commit({"old.py": "import os\n"})
    repo.commit({"old.py": source.format("0x7F3")})
    repo.commit({"old.py": source.format("0x7E1")})
    repo.git("mv", "old.py", "a.py")
    assert "return flags & 0x7F3" in offers("a.py", source.format("0x7E1  # <"))


def test_null_check_in_a_condition(offers):
    source = """
        class Names {
            boolean isLong(String name) {
                if (name.length() > 10) { // <
                    return true;
                }
                return false;
            }
        }
    """
    assert "if (name != null && name.length() > 10) {" in offers("Names.java", source, top=15)


def test_missing_guard(offers):
    source = """
        class Closer {
            void shut(Stream stream) { // <
                stream.close();
            }
        }
    """
    assert "void shut(Stream stream) { if (stream == null) { return; }" in offers(
        "C.java", source, insert=True
    )


def test_missing_return(offers):
    source = """
        def double(values):
            result = [2 * value for value in values]  # <
    """
    assert any(text.endswith("] return result") for text in offers("a.py", source, insert=True))


def test_missing_call_that_siblings_make(offers):
    source = """
        class Store:
            def add(self, item):
                self.items.append(item)
                self.save()

            def extend(self, items):
                self.items.extend(items)
                self.save()

            def remove(self, item):
                self.items.remove(item)  # <
    """
    assert "self.items.remove(item) self.save()" in offers("a.py", source, insert=True)


def test_stray_line_is_deleted(offers):
    source = """
        def save(data, stream):
            print(data)  # <
            stream.write(data)
    """
    assert "" in offers("a.py", source)


def test_range_with_its_fault_in_the_second_line(offers):
    source = """
        def scale(point, factor):
            x = point.x * factor  # <
            y = point.y * facter  # <
            return x, y
    """
    assert offers("a.py", source)[0] == "x = point.x * factor y = point.y * factor"


def test_long_range_is_searched_line_by_line(offers):
    steps = "".join(f"    total += step_{number}\n" for number in range(7))
    parameters = ", ".join(f"step_{number}" for number in range(7))
    source = f"def walk({parameters}):\n    total = 0  # <\n{steps}    return totl  # <\n"
    assert any(text.endswith("step_6 return total") for text in offers("a.py", source))


def test_two_edits_at_once(offers):
    source = """
        def area(width, height):
            return widht * heigth  # <
    """
    assert "return width * height" in offers("a.py", source, top=10)


def test_line_that_does_not_parse(offers):
    source = """
        def size(items):
            return len(list(items)  # <
    """
    assert "return len(list(items))" in offers("a.py", source)


def test_every_python_candidate_compiles_and_uses_names_in_scope(repo, ask):
    source = "def other(secret):\n    return secret + 1\n\n"
    source += "def f(x):\n    y = x + 1  # next\n    z = y\n    return z\n"
    repo.commit({"a.py": source})
    patches = [result.patch for result in ask("a.py:5", top=0).results]
    assert len({patch.content for patch in patches} - {source.encode()}) == len(patches) > 100
    for patch in patches:
        function = ast.parse(patch.content).body[1]
        read = [node for node in ast.walk(function) if isinstance(getattr(node, "ctx", None), ast.Load)]
        assert "secret" not in {getattr(node, "id", "") for node in read}, patch.text
        assert "# next" in patch.text


def test_java_candidates_respect_scope_signatures_and_types(offers):
    source = """
        class A {
            int twice(int n) { return 2 * n; }

            int f(int count, int limit) {
                for (int index = 0; index < count; index++) {
                    limit--;
                }
                int result = twice(count); // <
                return result;
            }
        }
    """
    found = offers("A.java", source, top=0)
    assert "int result = twice(limit);" in found
    for unsound in ("twice(index)", "twice(n)", "twice(count, limit)", "twice()", "count.", "private"):
        assert [text for text in found if unsound in text] == []
    assert all("result" in text for text in found)


def test_an_object_is_never_offered_as_a_number(offers):
    text = "class A {\n  boolean f(List<B> items, int i) {\n    return i <= items.size(); // <\n  }\n}\n"
    offered = offers("A.java", text, top=0)
    assert "return i < items.size();" in offered
    assert "return i <= items;" not in offered


def test_code_that_starts_where_a_comment_ends(offers):
    source = "/* One\n * two */ class A { int f(int count) {\n    return cuont; // <\n} }\n"
    assert offers("A.java", source)[0] == "return count;"


def test_nothing_is_added_where_it_could_never_run(offers):
    assert offers("a.py", "def f(x):\n    y = x\n    return y  # <\n", insert=True) == []


def test_chances_fall_with_rank_and_sum_to_at_most_one(repo, ask):
    repo.commit({"a.py": "def area(width, height):\n    return width * heigth\n"})
    chances = [result.chance for result in ask("a.py:2", top=20).results]
    assert chances == sorted(chances, reverse=True)
    assert chances[0] > 5 * chances[1]
    assert sum(chances) <= 1


@pytest.mark.parametrize(
    ("name", "header", "line"),
    [
        ("a.js", "function area(width, height) {", "return width * heigth;"),
        ("a.ts", "function area(width: number, height: number): number {", "return width * heigth;"),
        ("a.go", "package a\n\nfunc area(width, height int) int {", "return width * heigth"),
        ("a.rs", "fn area(width: i32, height: i32) -> i32 {", "width * heigth"),
        ("a.c", "int area(int width, int height) {", "return width * heigth;"),
        ("a.cpp", "int Box::area(int width, int height) {", "return width * heigth;"),
        ("a.cs", "class A { int Area(int width, int height) {", "return width * heigth; }"),
        ("a.kt", "fun area(width: Int, height: Int): Int {", "return width * heigth"),
    ],
)
def test_other_languages(offers, name, header, line):
    found = offers(name, f"{header}\n    {line} // <\n}}\n", top=20)
    assert found[0] == line.replace("heigth", "height")
    assert not any("Collections" in text for text in found)


@pytest.mark.parametrize("name", EXTENSIONS)
def test_templates_of_each_language_are_balanced(name):
    language = language_named(name)
    for template in (
        *language.idioms.present,
        *language.idioms.absent,
    ):
        tokens = fill(language, template, ("value",))
        assert tokens.count("value") == 1
        assert nesting(tokens) == (0, 0)
    assert lex(language, [f"  x {language.line_comment} y", f"{language.line_comment} z"]) == ("\n  ", "x")
