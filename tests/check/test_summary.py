"""A branch as its pull request shows it: in Markdown, in SARIF and as annotations."""

import re

import pytest
from markdown_it import MarkdownIt

SHOP = """
    LIMIT = 3


    def load_catalogue(path):
        return open(path).read()


    def price(n):
        return _double(n)


    def _double(n):
        return n * 2


    def tax(n):
        return n // 5
"""
ODD = "`a` <img src=x> [b](c) @team #1 *d*|\n# e.py"


@pytest.fixture
def branch(repo):
    repo.commit(
        {
            "shop.py": SHOP,
            ODD: "import shop\n\n\ndef use():\n    return shop.load_catalogue('``` <b>')\n",
            "README.md": "Call `load_catalogue(path)` first.\n",
            "tests/test_shop.py": "import shop\n\n\ndef test_two():\n    assert shop.price(1) == 2\n",
        }
    )
    repo.git("switch", "-qc", "topic")
    repo.edit("shop.py", "load_catalogue", "read_catalogue")
    repo.edit("shop.py", "n * 2", "n + n + 1")
    repo.edit("shop.py", "tax(n)", "tax(n, rate=5)")
    repo.edit("shop.py", "LIMIT = 3", "class Till:\n    def open(self):\n        pass")
    repo.edit("tests/test_shop.py", "== 2", "== 3")
    repo.commit()
    return repo


def test_markdown_sums_up_the_branch_and_keeps_names_as_text(branch, ctx):
    text = ctx("check", "--since", "main", "--format", "markdown").out
    _, api, broken, doubts, untested = text.split("### ")
    assert sorted(re.findall(r"\*\*(\w+)\*\* `shop\.(\w+)`", api)) == [
        ("Added", "Till"),
        ("Added", "read_catalogue"),
        ("Changed", "tax"),
        ("Removed", "LIMIT"),
        ("Removed", "load_catalogue"),
    ]
    assert "from `def tax(n)` to `def tax(n, rate=5)`" in api
    assert (broken.startswith("Broken (1)"), "`README.md:1`" in doubts) == (True, True)
    assert sorted(re.findall(r"(\w+)` in", untested)) == ["open", "read_catalogue", "tax"]

    tags = set(re.findall(r"<(\w+)", MarkdownIt().render(text)))
    assert tags <= {"h2", "h3", "ul", "li", "p", "strong", "code", "pre"}
    assert MarkdownIt().render(text).count("<h") == 5


def test_every_alert_has_its_rule_and_sits_on_an_added_line(branch, ctx):
    (run,) = ctx("check", "--since", "main", "--format", "sarif").json["runs"]
    alerts = []
    for alert in run["results"]:
        place = alert["locations"][0]["physicalLocation"]
        alerts.append((alert["ruleId"], alert["level"], place["artifactLocation"], place["region"]))
    at_rename = ({"uri": "shop.py"}, {"startLine": 6, "endLine": 6})
    assert alerts == [("broken-use", "error", *at_rename), ("stale-name", "warning", *at_rename)]
    assert {"broken-use", "stale-name"} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    annotations = ctx("check", "--since", "main", "--format", "github").out.splitlines()
    assert [line.startswith("::notice file=shop.py,line=6,") for line in annotations] == [False, True] * 2
