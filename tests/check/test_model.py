"""The shipped model's own judgement, in a project too large for the loose rules."""

import pytest
from samples import names

from ctxrepair.check.decide import TINY_PROJECT
from ctxrepair.check.rules import FIXED_RULES

NOUNS = ["invoice", "parcel", "ticket", "coupon", "refund", "basket", "driver", "review", "account", "season"]
CHORES = """
    def load_{0}(store, {0}_id):
        return store.{0}_table.get({0}_id)

    def count_{0}s(store):
        return len(store.{0}_table)

    def describe_{0}({0}):
        return "{0} " + str({0}.{0}_number)

    def forget_{0}(store, {0}_id):
        del store.{0}_table[{0}_id]

    def is_open_{0}({0}):
        return {0}.{0}_state != "{0} closed"

    def newest_{0}({0}s):
        return max({0}s, key=lambda {0}: {0}.{0}_date)
"""
EXPORT = """
    def export_{0}(self, rows, path):
        if not rows:
            raise ValueError("nothing to export")
        with open(path, "w", encoding="latin-1", newline="") as out:
            for row in sorted(rows, key=self.order):
                out.write(self.{0}_line(row))
        self.log.info("exported %d rows", len(rows))
        return path
"""
FORMATS = ["csv", "json", "xml", "toml", "yaml"]


@pytest.fixture
def shop(repo):
    files = {f"shop/{noun}s.py": CHORES.format(noun) for noun in NOUNS}
    files["shop/export.py"] = "class Exporter:" + "".join(map(EXPORT.format, FORMATS))
    repo.commit(files)
    assert repo.json("index")["methods"] > TINY_PROJECT
    return repo


def change_encodings(shop, how_many):
    for _ in range(how_many):
        shop.edit("shop/export.py", '"latin-1"', '"utf-8"')


def check(shop, *options):
    shop.git("add", "-A")
    return shop.json("check", *options)


def test_only_the_model_sees_the_one_left_out_of_five(shop):
    """Nothing is broken, there is no history, and four methods are too many for the rule about copies."""
    change_encodings(shop, 4)
    assert FIXED_RULES.most_modified < 4
    (warning,) = check(shop)["results"]
    assert warning["name"] == "export_yaml"
    assert warning["same_edit"]["new"].strip() == 'with open(path, "w", encoding="utf-8", newline="") as out:'

    change_encodings(shop, 1)
    assert names(check(shop)) == []


def test_the_model_leaves_a_change_of_wording_alone_even_at_high_sensitivity(shop):
    """Nine methods have the same shape, and five share its file and its words."""
    shop.edit("shop/tickets.py", '"ticket "', '"Ticket no. "')
    report = check(shop, "--sensitivity", "high")
    assert (names(report, "targets"), names(report)) == (["describe_ticket"], [])
