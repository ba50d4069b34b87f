"""The declarations, tests and files of `impact`, for every kind of target."""

import pytest

from ctxrepair.api import Workspace
from ctxrepair.impact.lists.cases import case_around, is_runnable

CART = """
    from shop.limits import MAX_ITEMS


    class Cart:
        def add_item(self, item):
            if len(self.items) >= MAX_ITEMS:
                raise ValueError("full")
            self.items.append(item)

        def total(self):
            def price(item):
                return item.cents * item.count / 100

            return sum(map(price, self.items))

        def clear(self):
            return None
"""
SHOP = {
    "shop/cart.py": CART,
    "shop/limits.py": "MAX_ITEMS = 20\nUNRELATED = 1\n",
    "shop/gift.py": """
        from shop.cart import Cart


        class GiftCart(Cart):
            def clear(self):
                return 0


        def refund(item):
            return item.cents * item.count / 100


        def load():
            return open("shop.ini").read()
    """,
    "tests/test_cart.py": """
        from shop.cart import Cart


        def test_adding():
            Cart().add_item(1)
    """,
    "tests/test_gift.py": "from shop.gift import refund\n\n\ndef test_refund():\n    refund(1)\n",
    "tests/conftest.py": "from shop.cart import Cart\n\n\ndef cart():\n    return Cart().add_item(2)\n",
    "README.md": "Call `add_item`, up to `MAX_ITEMS` times.\n",
    "shop.ini": "[shop]\nopen = yes\n",
    "NEWS.md": "start\n",
    "LICENSE": "Do as you like.\n",
}


@pytest.fixture
def shop(repo):
    repo.commit(SHOP)
    return repo


def add_history(shop):
    for number in range(4):
        shop.edit("shop/cart.py", '"full', f'"full{number}')
        shop.edit("NEWS.md", "start", f"start {number}")
        last = shop.commit()
    return last


def reasons(results):
    return {result.method.short: list(result.reasons) for result in results}


def test_a_method_gets_its_constant_its_test_and_the_files_that_go_with_it(shop):
    last = add_history(shop)
    report = shop.json("impact", "add_item")

    constant = next(each for each in report["declarations"] if each["name"] == "MAX_ITEMS")
    assert (constant["kind"], constant["reasons"]) == ("declaration", ["named by it at line 6"])
    assert "UNRELATED" not in [each["name"] for each in report["declarations"]]
    test = report["tests"][0]
    assert (test["symbol"], test["kind"], test["line"], test["end_line"]) == (
        "tests/test_cart.py",
        "file",
        1,
        1,
    )
    assert test["reasons"][:2] == ["named after cart.py", "mentions add_item at line 5, in test_adding"]
    assert test["score"] > 0.5
    assert [each["path"] for each in report["files"]][:2] == ["NEWS.md", "README.md"]
    assert report["files"][0]["reasons"] == [f"changed with cart.py in 4 of 4 commits, last in {last[:7]}"]
    assert "LICENSE" not in [each["path"] for each in report["files"]]

    text = shop.ctx("impact", "add_item").stdout
    assert text.index("Tests to update or run:") < text.index("tests/test_cart.py") < text.index("NEWS.md")


def test_the_options_apply_to_every_list(shop):
    first = shop.git("rev-parse", "HEAD")
    add_history(shop)
    workspace = Workspace(shop.path)
    assert "NEWS.md" not in reasons(workspace.impact("add_item", history=False).files)
    assert "NEWS.md" not in reasons(workspace.impact("add_item", rev=first).files)
    short = workspace.impact("add_item", top=1, ranker="athena", encoder="lexical")
    assert [len(each) for each in (short.results, short.declarations, short.tests, short.files)] == [1] * 4
    own = workspace.impact("add_item", scope="file")
    assert (list(reasons(own.declarations)), own.tests, own.files) == (["cart.Cart"], (), ())


def test_a_changed_constant_leads_to_its_users_and_its_docs(shop):
    shop.edit("shop/limits.py", "20", "30")
    report = Workspace(shop.path).impact(explain=True)
    assert [(each.symbol, each.kind) for each in report.targets] == [("shop.limits.MAX_ITEMS", "declaration")]
    assert reasons(report.results) == {"Cart#add_item": ["uses it at line 6"]}
    assert reasons(report.files)["README.md"] == ["mentions MAX_ITEMS at line 1"]


def test_a_class_leads_to_its_subclass_and_what_that_overrides(shop):
    report = Workspace(shop.path).impact("Cart")
    assert reasons(report.declarations)["gift.GiftCart"] == ["uses it at line 4"]
    assert reasons(report.results)["GiftCart#clear"] == ["overrides Cart#clear"]
    assert report.tests[0].method.path == "tests/test_cart.py"


def test_any_text_file_can_be_the_target(shop):
    add_history(shop)
    workspace = Workspace(shop.path)
    assert reasons(workspace.impact("shop.ini").results) == {"gift.load": ["mentions shop.ini at line 14"]}
    shop.edit("NEWS.md", "start", "more")
    report = workspace.impact()
    assert [(each.symbol, each.kind) for each in report.targets] == [("NEWS.md", "file")]
    assert (report.files[0].method.path, report.tests) == ("shop/cart.py", ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_method_that_still_holds_the_replaced_text_ranks_higher(shop, encoding):
    gift = (shop.path / "shop/gift.py").read_text().replace("\n", "\r\n")
    shop.commit({"shop/gift.py": gift.encode(encoding)})
    shop.edit("shop/cart.py", "/ 100", "// 1000")
    workspace = Workspace(shop.path)
    first = workspace.impact().results[0]
    assert (first.method.name, first.reasons[0]) == (
        "refund",
        "the text that you replaced is still here, at line 10",
    )
    assert first.score > next(
        each.score for each in workspace.impact("price").results if each.method == first.method
    )


def test_moving_a_file_or_editing_a_comment_makes_no_target(shop):
    shop.git("mv", "shop/limits.py", "shop/bounds.py")
    shop.edit("shop/cart.py", "class Cart", "# Note\nclass Cart")
    assert Workspace(shop.path).impact().targets == ()


def test_a_moved_constant_is_no_target_but_code_outside_any_method_is(shop):
    shop.commit({"main.py": "if len(input()) > 1:\n    print()\n"})
    shop.write({"shop/limits.py": "UNRELATED = 1\n", "shop/bounds.py": "MAX_ITEMS = 20\n"})
    workspace = Workspace(shop.path)
    assert workspace.impact().targets == ()
    shop.git("checkout", "shop/limits.py")
    shop.git("clean", "-f")
    shop.edit("main.py", ">", ">=")
    assert [each.symbol for each in workspace.impact().targets] == ["main.py"]


def test_filler_is_dropped(repo):
    code = """
        function outer(list) {
          function inner() { return list.length }
          return inner()
        }
        function near() { return 1 }
        function far() { return 2 }
    """
    repo.commit({"a.js": code})
    report = Workspace(repo.path).impact("outer", top=0)
    assert reasons(report.results) == {"a.near": ["in the same file"], "a.far": ["in the same file"]}
    assert "far" not in repo.ctx("impact", "outer").stdout


def test_a_test_inside_the_production_file_is_listed_as_a_method(repo):
    code = """
        pub fn double(x: i32) -> i32 { x * 2 }

        #[cfg(test)]
        mod tests {
            #[test]
            fn other() {}

            #[test]
            fn doubles() { assert_eq!(super::double(1), 2); }
        }
    """
    repo.commit({"src/lib.rs": code, "tests/cli.rs": "#[test]\nfn runs() {}\n"})
    test = next(
        each for each in Workspace(repo.path).impact("double").tests if each.method.path == "src/lib.rs"
    )
    assert (test.method.name, test.method.kind, test.reasons) == (
        "doubles",
        "method",
        ("mentions double at line 9",),
    )


def test_the_tests_for_a_runner_start_from_its_folder_and_are_never_options(shop):
    case = "def test_more():\n    add_item()\n"
    shop.commit({"tests/-k_test.py": case, "tests/two\nlines_test.py": case})
    shop.edit("shop/cart.py", "full", "too many")
    shop.edit("tests/test_gift.py", "(1)", "(2)")

    done = shop.ctx("impact", "--format", "tests", "--top", "0", cwd="tests")
    assert done.stdout == "test_gift.py\ntest_cart.py\n./-k_test.py\n"
    assert r"left out two\nlines_test.py" in done.stderr
    assert "tests/two\nlines_test.py" in shop.ctx("impact", "--format", "tests", "-z").stdout.split("\0")


def test_an_empty_list_of_tests_is_said(shop):
    done = shop.ctx("impact", "LICENSE", "--format", "tests")
    assert (done.stdout, "no test file was found" in done.stderr) == ("", True)


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("  @Test\n  @Timeout(1)\n  void adds() {\n    HERE\n  }", "adds"),
        ("  @Test fun `adds one`() {\n    HERE\n  }", "adds one"),
        ("  [Fact]\n  public void Adds()\n  {\n    HERE\n  }", "Adds"),
        ("func TestAdd(t *testing.T) {\n\tHERE\n}", "TestAdd"),
        ("describe('a', () => {\n  it('adds one', () => {\n    HERE", "adds one"),
        ("TEST_F(CartTest, Adds) {\n  HERE\n}", "Adds"),
        ("#[tokio::test]\nasync fn adds() {\n    HERE\n}", "adds"),
        ("def test_add(\n    a,\n):\n    HERE", "test_add"),
        ("def test_add():\n    pass\n\ndef helper():\n    HERE", None),
        ("import HERE", None),
    ],
)
def test_the_test_around_a_line(code, name):
    assert case_around(code.split("\n"), code[: code.index("HERE")].count("\n") + 1) == name


@pytest.mark.parametrize(
    ("path", "line", "expected"),
    [
        ("tests/test_utils.py", "from base import *", True),
        ("tests/utils.py", "def make():", False),
        ("tests/fixtures/test_sample.py", "def test_a():", False),
        ("test/app.js", "  it('runs', function () {", True),
        ("test/support/env.js", "process.env.X = 1", False),
        ("src/test/java/CartTest.java", "class CartTest extends Base {}", True),
        ("src/test/java/Carts.java", "class Carts {}", False),
        ("tests/common/mod.rs", "pub fn make() {}", False),
        ("t/tests/login.sh", "run login", True),
    ],
)
def test_which_files_a_runner_is_given(path, line, expected):
    assert is_runnable(path, [line]) is expected


def test_a_model_trained_on_the_projects_own_history_is_used(shop, tmp_path):
    pytest.importorskip("lightgbm")
    for number in range(26):  # here the cart is tested in the gifts' file
        shop.edit("shop/cart.py", '"full', f'"full{number}')
        shop.edit("tests/test_gift.py", "refund(1", f"refund(1{number}")
        shop.commit()
    model = tmp_path / "lists.npz"
    done = shop.ctx("train", "lists", "--output", model)
    assert "keep the shipped weights" in done.stderr

    shop.git("config", "ctx.listsModel", model)
    assert Workspace(shop.path).impact("add_item", history=False).tests[0].method.path == "tests/test_gift.py"


def test_a_name_points_to_no_declaration_in_a_language_that_cannot_be_reached(repo):
    repo.commit(
        {
            "server/run.go": "package server\n\nfunc Run(all RetryOptions) int { return all.Tries }\n",
            "server/retry.go": "package server\n\ntype RetryOptions struct{ Tries int }\n",
            "web/retry.ts": "export interface RetryOptions { delay: number }\n",
        }
    )
    assert {each["path"] for each in repo.json("impact", "Run")["declarations"]} == {"server/retry.go"}
