"""From a tool's output to the method, and on to the patch."""

import json

import pytest

from ctxrepair.api import CtxError, Workspace, quiet

EDITS = ("--models", "edits")

# Each has a crash, and then a wrong total of which the trace names only the test. The cut leaves the second.
ONLY_THE_TOTAL = [
    ("python", "pytest", "___ CartTest.test_two_prices", None),
    ("python", "pytest --tb=no -q", "FAILED tests/test_cart.py::CartTest::test_two", None),
    ("javascript", "jest", "  ● cart \u203a holds", None),
    ("java", "gradle test", "CartTest > twoPrices", "CartTest > empty"),
    ("go", "go test ./cart", "--- FAIL: TestTwoPrices", "--- FAIL: TestEmpty"),
    ("rust", "cargo test", "---- tests::two_prices", "---- tests::empty"),
    (
        "csharp",
        "dotnet test bin/Debug/net10.0/Shop.TestAdapter.dll",
        "  Failed Shop.Tests.CartTests.Two",
        None,
    ),
    ("c", "./test_cart", "test_cart:", None),
]


def only_the_total(outputs, command, start, end):
    output = outputs[command]
    return output[output.index(start) : output.index(end) if end else None]


@pytest.mark.parametrize(("language", "command", "start", "end"), ONLY_THE_TOTAL)
def test_the_method_is_found_when_the_trace_names_only_the_test(repo, shop, language, command, start, end):
    error = only_the_total(shop(language), command, start, end)
    # The test calls two methods, and either may be at fault.
    best = {each.method.name.lower(): each for each in Workspace(repo.path).locate(error).results[:2]}
    assert best["total"].reasons[0].startswith("called by the")


def test_a_pipe_leads_to_the_patch(repo, shop):
    error = only_the_total(shop("python"), *ONLY_THE_TOTAL[0][1:])
    repo.ctx("fix", "--error", "-", *EDITS, "--apply", stdin=error)
    assert "return sum(self.prices)\n" in (repo.path / "shop/cart.py").read_text()


def test_an_undefined_brings_optional_chaining_to_the_top(repo, shop, ask):
    best = ask(None, error=shop("javascript")["vitest run --globals"]).results[0]
    assert best.patch.text == "  return item?.price;\n"


@pytest.mark.parametrize(
    ("language", "command"),
    [("java", "mvn compile"), ("rust", "cargo build"), ("csharp", "dotnet build"), ("go", "go vet ./tax")],
)
def test_a_compiler_names_the_line(repo, shop, ask, language, command):
    error = shop(language)[command]
    assert "price + price" in ask(None, error=error).results[0].patch.text
    (result,) = Workspace(repo.path).locate(error).results
    assert result.reasons[0].startswith("reported at line")


def test_locate_in_each_format_and_from_a_file_as_powershell_saves_it(repo, shop, tmp_path):
    log = tmp_path / "log.txt"
    log.write_bytes(shop("python")["pytest --tb=line -q"].replace("\n", "\r\n").encode("utf-16"))
    options = ("fix", "--error", log, "--locate", "--top", "1")
    (result,) = json.loads(repo.ctx(*options, "--json").stdout)["results"]
    assert (result["symbol"], result["reasons"][0]) == ("shop.cart.share", "fails at line 2")
    assert "shop/cart.py:1\n     fails at line 2" in repo.ctx(*options).stdout
    assert repo.ctx(*options, "--format", "quickfix", cwd="shop").stdout.startswith(
        "cart.py:2:1: cart.share ("
    )


def test_the_latest_work_is_suspected_first(repo, shop):
    error = only_the_total(shop("python"), *ONLY_THE_TOTAL[0][1:])
    repo.edit("shop/cart.py", "append(price)", "append(price + 1)")
    best = Workspace(repo.path).locate(error).results[0]
    assert (best.method.name, best.reasons[0]) == ("add", "has an uncommitted change at line 10")


def test_code_outside_methods_can_be_the_place(repo, ask):
    repo.commit({"a.py": "rate = 2\ndouble = rat * 2\n"})
    error = (
        "Traceback (most recent call last):\n  File \"a.py\", line 2\nNameError: name 'rat' is not defined"
    )
    assert ask(None, error=error).results[0].patch.text == "double = rate * 2\n"


def test_a_message_alone_leads_to_the_code_that_spells_it(repo):
    repo.commit(
        {"a.py": 'def pay(x):\n    raise ValueError(f"unsupported currency {x}")\n\ndef other(x): ...\n'}
    )
    (result,) = Workspace(repo.path).locate("ValueError: unsupported currency XYZ").results
    assert (result.method.name, result.reasons[0]) == ("pay", "holds the text of the message at line 2")


def test_the_failure_orders_the_lines_of_a_named_method(repo, ask):
    repo.commit(
        {"a.js": "function f(a, b) {\n  const x = a.size;\n  const y = b.size;\n  return x + y;\n}\n"}
    )
    error = "TypeError: Cannot read properties of null (reading 'size')\n    at f (/ci/a.js:3:15)"
    assert ask("f", error=error).results[0].patch.text == "  const y = b?.size;\n"


def test_output_with_no_clue_says_what_was_looked_for(repo, shop):
    shop("python")
    refusal = repo.refusal("fix", "--error", "-", *EDITS, stdin="the total of the cart is wrong\n")
    assert "a stack trace" in refusal
    assert "the name of a failed test" in refusal

    repo.edit("shop/cart.py", "+ 1", "+ 2")
    with quiet() as notices:
        assert [each.method.name for each in Workspace(repo.path).locate("exit 1").results] == ["total"]
    assert "only the uncommitted change" in notices[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--error", "-"], "2>&1"),
        (["--error", "no.log"], "cannot read no.log"),
        (["--error", "core"], "core is binary"),
        (["--error", "-", "--locate", "--apply"], "only ranks"),
    ],
)
def test_refused_errors(repo, options, message):
    repo.commit({"core": bytes(range(32)) * 4})
    assert message in repo.refusal("fix", *options)


def test_places_as_compilers_print_them(repo, ask):
    repo.commit({"src/a.c": "int f(int x) {\n    return x + 1;\n}\n"})
    for place in ("src/a.c:2:7", "src/a.c:2:7:", "src/a.c(2,7)", "src\\a.c(2)", "src/a.c:[2,7]"):
        assert (ask(place).path, ask(place).line) == ("src/a.c", 2)
    with pytest.raises(CtxError, match=r"lacks a line number; give one, as in src/a\.c:42"):
        ask("src/a.c:")


def test_quickfix(repo):
    repo.commit({"a.py": "def area(width, height):\n    return width * heigth\n"})
    shown = repo.ctx("fix", "a.py:2", *EDITS, "--top", "1", "--format", "quickfix").stdout
    assert shown.startswith("a.py:2:24: 1. replaces `heigth` with `height`")


def test_in_a_long_method_the_line_that_crashed_is_searched_first(repo, ask):
    steps = "".join(f"    row[{number}] = scale(row[{number}], width + {number})\n" for number in range(15))
    repo.commit({"table.py": f"def fill(row, width):\n{steps}    if width.closed:\n        return row\n"})
    error = (
        'Traceback (most recent call last):\n  File "table.py", line 17, in fill\n    if width.closed:\n'
        "OSError: the device is gone\n"
    )
    assert ask(None, error=error).results[0].patch.line == 17
