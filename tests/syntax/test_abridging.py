import pytest

from ctxrepair.syntax.abridging import abridged
from ctxrepair.syntax.compare import compare, compare_texts
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.parse import parse

JAVA = """\
class Cart {
    int size;

    void add() {
        size++;

        log();
    }

    class Item {
        void first() {}

        void untouched() {}

        void price() {
            int tax = 1;

            use(tax);
        }
    }

    /* A note

       in two paragraphs. */
    void clear() {}

    void total() { sum(2); }
}
"""
CPP = """\
namespace shop {

void untouched() {}

#ifdef FAST
void quick() {}

#endif

} // namespace shop

namespace bank {

void pay() { use(tax); }

void total() { sum(2); }

}
"""
PYTHON = '''\
class Cart:
    def untouched(self):
        """A note

        in two paragraphs.
        """

    def price(self):
        if self.free:
            return 0

        else:
            use(tax)

class Bank:

    def total(self):
        sum(2)
'''


def names(changes):
    return sorted(change.new.method.local_name for change in changes if change.old and change.new)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("language", "code", "edited"),
    [
        ("java", JAVA, ["Cart.Item.price", "Cart.total"]),
        ("cpp", CPP, ["bank.pay", "bank.total"]),
        ("python", PYTHON, ["Bank.total", "Cart.price"]),
    ],
)
def test_edited_methods_keep_their_classes_when_the_rest_is_left_out(language, code, edited, line_end):
    language = language_named(language)
    old = code.replace("\n", line_end)
    new = old.replace("use(tax)", "use(rate)").replace("sum(2)", "sum(3)")

    assert names(compare_texts(language, old, new)) == edited
    assert names(compare(parse(language, old), parse(language, new))) == edited


def test_a_long_file_shrinks_to_its_edit():
    old = "".join(f"int f{number}(void) {{\n    a();\n\n    b{number}();\n}}\n\n" for number in range(500))

    short_old, short_new = abridged(old, old.replace("b250", "c"))

    assert "b250" in short_old
    assert "f250" in short_new
    assert len(short_new) < 200


def test_a_statement_that_moves_to_another_function_edits_both():
    moved = "    moved();\n\n"
    template = "void f(void) {\n    a();\n\n%s    b();\n}\n\nvoid g(void) {\n    c();\n\n%s    d();\n}\n"

    changes = compare_texts(language_named("c"), template % (moved, ""), template % ("", moved))

    assert names(changes) == ["f", "g"]
