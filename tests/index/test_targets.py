import pytest
from samples import names, symbols

SHOP = {
    "src/com/acme/Cart.java": """
        package com.acme;

        class Cart {
            Cart() {}
            @Override
            void add(Item item) {}
            void add(int count, java.util.List<String> tags, String... more) {}
            class Line { void price() {} }
        }
    """,
    "src/com/acme/Order.java": "package com.acme;\nclass Order {\n  void add() {}\n  void ship() {}\n}\n",
    "pkg/module.py": "def func():\n    pass\n\nclass Box:\n    def __init__(self):\n        pass\n",
    "tests/test_box.py": "from pkg.module import func\n\ndef test_func():\n    func()\n",
    "notes.txt": "text\n",
}
ADD_ONE, ADD_MANY = "com.acme.Cart#add(Item)", "com.acme.Cart#add(int, List, String...)"


@pytest.fixture
def shop(repo):
    repo.commit(SHOP)
    return repo


def test_every_form_of_target(shop):
    expected = {
        "Cart#add": [ADD_ONE, ADD_MANY],
        "com.acme.Cart#add(Item)": [ADD_ONE],
        "Cart#add(final int count, List<String> tags, String[] more)": [ADD_MANY],
        "Cart.Line#price": ["com.acme.Cart.Line#price()"],
        "Cart#Cart": ["com.acme.Cart#Cart()"],
        "Order.ship": ["com.acme.Order#ship()"],
        "ship": ["com.acme.Order#ship()"],
        "pkg.module.func": ["pkg.module.func"],
        "Box#Box": ["pkg.module.Box#__init__"],
        "src/com/acme/Cart.java#add": [ADD_ONE, ADD_MANY],
        "src/com/acme/Cart.java:5": [ADD_ONE],
        f"{shop.path}/pkg/module.py:2:5": ["pkg.module.func"],
        "./pkg/module.py": ["pkg.module.func", "pkg.module.Box#__init__"],
    }
    assert {target: symbols(shop.json("impact", target), "targets") for target in expected} == expected


def test_paths_are_read_and_shown_from_the_current_directory(shop):
    assert shop.json("impact", "module.py:1", cwd="pkg")["targets"][0]["path"] == "pkg/module.py"
    assert "../src/com/acme/Order.java:3" in shop.ctx("impact", "Order#ship", cwd="pkg").stdout


def test_every_symbol_is_a_valid_target_even_when_two_files_declare_it(shop):
    shop.commit({"old/Order.java": SHOP["src/com/acme/Order.java"], "odd (1)/x#y.py": "def z(): pass\n"})
    results = shop.json("impact", "Cart#Cart", "--top", "0")["results"]
    assert len(results) == 10
    targets = shop.json("impact", *(each["symbol"] for each in results), cwd="pkg")["targets"]
    assert [(each["path"], each["line"]) for each in targets] == [
        (each["path"], each["line"]) for each in results
    ]


def test_a_target_in_a_test_works_but_tests_are_no_results(shop):
    assert names(shop.json("impact", "test_func"))[0] == "func"
    assert "test_func" not in names(shop.json("impact", "func", "--top", "0"))
    shop.git("config", "ctx.include", "tests")
    assert "test_func" in names(shop.json("impact", "func", "--top", "0"))


def test_an_ambiguous_name_lists_targets_to_paste(shop):
    listed = [line.strip() for line in shop.refusal("impact", "add").splitlines()[1:]]
    assert listed == [ADD_ONE, ADD_MANY, "com.acme.Order#add()"]


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("Order#shipp", "com.acme.Order#ship()"),
        ("Ordr#deliver", "com.acme.Order#ship()"),
        ("Cart#add(long)", ADD_ONE),
        ("Cart.java:3", "src/com/acme/Cart.java"),
        ("pkg/module.py:7", "has 6 lines"),
        ("pkg/module.py:0", "has 6 lines"),
        ("notes.txt#add", "not in a supported language"),
        ("../elsewhere.py", "outside the repository"),
        ("", "there is no method"),
    ],
)
def test_a_bad_target_gets_advice(shop, target, advice):
    assert advice in shop.refusal("impact", target)


@pytest.mark.parametrize(
    ("target", "path"), [("pkg/module.py:3", "pkg/module.py"), ("notes.txt:1", "notes.txt")]
)
def test_a_line_in_nothing_that_has_a_name_stands_for_its_file(shop, target, path):
    (found,) = shop.json("impact", target)["targets"]
    assert (found["kind"], found["path"]) == ("file", path)


def test_a_binary_or_ignored_file_is_refused(shop):
    shop.write({"blob.py": bytes(range(256)), ".gitignore": "scratch.py\n", "scratch.py": "def f(): pass\n"})
    assert "is binary" in shop.refusal("impact", "blob.py:1")
    assert "ignored" in shop.refusal("impact", "scratch.py:1")
