from ctxrepair.api import Workspace


def test_each_use_is_a_line_as_grep_prints_it_and_guesses_are_marked(repo):
    repo.commit(
        {
            "shop/cart.py": "class Cart:\n    def empty_out(self):\n        pass\n",
            "shop/till.py": "def close(anything):\n    anything.empty_out()\n",
            "tests/test_cart.py": "from shop.cart import Cart\n\n\ndef test_it():\n    Cart().empty_out()\n",
        }
    )
    assert sorted(repo.ctx("uses", "Cart.empty_out", cwd="shop").stdout.splitlines()) == [
        "../tests/test_cart.py:5: Cart().empty_out()",
        "till.py:2: anything.empty_out()  [only the name matches]",
    ]
    (repo.path / "shop/till.py").unlink()
    report = repo.json("uses", "Cart.empty_out", "--rev", "HEAD")
    assert len(report["results"]) == 2
    assert Workspace(repo.path).uses("Cart.empty_out", rev="HEAD").to_json() == report
