"""Types, fields, constants and imports are targets, and `uses` finds who refers to them."""

import pytest

from ctxrepair.api import Workspace
from ctxrepair.index.targets import resolve_targets

JAVA = {
    "shop/Cart.java": """
        package shop;
        public class Cart {
            public static final int LIMIT = 9;
            int size;
            public Cart(int size) { this.size = size; }
            public Cart(Cart other) { this(other.size); }
            int size() { return size; }
            void add(int count) { }
            void add(String name) { }
        }
    """,
    "shop/Bag.java": """
        package shop;
        class Bag extends Cart {
            Bag() { super(LIMIT); }
            void add(int count) { int size = 0; add(size + 1); }
            // LIMIT is no use in a comment,
            String name() { return "nor LIMIT in a string"; }
        }
    """,
    "src/test/java/CartTest.java": """
        import shop.Cart;
        class CartTest {
            void fills(java.util.List<String> list) {
                Cart cart = new Cart(
                    Cart.LIMIT);
                cart.add("tea");
                list.add("tea");
                unknown().add("tea");
            }
        }
    """,
}
TEST = "src/test/java/CartTest.java"
TYPESCRIPT = {
    "span.ts": "export function span(a: number) { return a }\nexport default class Ruler {}",
    "index.ts": "export { span as distance } from './span'",
    "route.ts": """
        import { distance as far } from './index'
        import Tape from './span'
        export const length = far(1)
        export const own = (span: number) => span
        export const tool = () => new Tape()
    """,
}
PYTHON = {
    "retry.py": """
        class Retry:
            MOST = 3

            def __init__(self, most=MOST):
                self.most = most


        def again(retry: "Retry"):
            return retry.most
    """
}


def places(repo, target):
    results = Workspace(repo.path).uses(target).results
    return [(use.method.path, use.method.line, use.method.end_line, use.certain) for use in results]


def test_a_constant_a_field_and_one_overload(repo):
    repo.commit(JAVA)
    assert places(repo, "Cart#LIMIT") == [("shop/Bag.java", 3, 3, True), (TEST, 4, 5, True)]
    assert places(repo, "shop/Cart.java:4") == [("shop/Cart.java", line, line, True) for line in (5, 6, 7)]
    assert places(repo, "Cart#add(String)") == [(TEST, 6, 6, True), (TEST, 8, 8, False)]


def test_a_type_and_its_constructor(repo):
    repo.commit(JAVA)
    lines = [(path, line) for path, line, _, _ in places(repo, "Cart")]
    assert lines == [("shop/Bag.java", 2), ("shop/Cart.java", 6), (TEST, 1), (TEST, 4)]
    lines = [(path, line) for path, line, _, _ in places(repo, "Cart#Cart(int)")]
    assert lines == [("shop/Bag.java", 3), ("shop/Cart.java", 6), (TEST, 4)]


@pytest.mark.parametrize("target", ["span.ts#span", "distance", "index.ts:1", "route.ts:1"])
def test_renames_are_followed_and_stand_for_the_function(repo, target):
    repo.commit(TYPESCRIPT)
    assert places(repo, target) == [
        ("index.ts", 1, 1, True),
        ("route.ts", 1, 1, True),
        ("route.ts", 3, 3, True),
    ]


def test_a_default_export_is_found_under_any_name(repo):
    repo.commit(TYPESCRIPT)
    assert places(repo, "Ruler") == [("route.ts", 2, 2, True), ("route.ts", 5, 5, True)]


def test_python_defaults_and_quoted_annotations(repo):
    repo.commit(PYTHON)
    assert places(repo, "Retry#MOST") == [("retry.py", 4, 4, True)]
    assert places(repo, "Retry") == [("retry.py", 8, 8, True)]
    assert places(repo, "Retry#most") == [("retry.py", 9, 9, True)]


def test_every_declarations_symbol_is_a_target(repo):
    repo.commit(JAVA | TYPESCRIPT | PYTHON)
    workspace = Workspace(repo.path)
    index = workspace.project.index(workspace.project.snapshot())
    declarations = [index.declaration(number) for number in range(len(index.declaration_file))]
    assert len(declarations) == 9
    for place in declarations:
        assert place in resolve_targets(workspace.project, index.snapshot, [place.symbol]).places()


def test_a_name_ends_at_any_space_and_not_at_an_accent(repo):
    repo.commit({"a.ts": "function caf() {}\nconst one =\u00a0caf\nconst other = caf\u00e9\n"})
    assert places(repo, "caf") == [("a.ts", 2, 2, True)]
