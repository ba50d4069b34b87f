"""Fixes that the engine knows from other projects' changes, or from this project's latest ones."""

import pytest


@pytest.mark.parametrize(
    ("name", "source", "fixed"),
    [
        (
            "a.ts",
            "function city(user: User) {\n  return user.address.city; // <\n}\n",
            "return user.address?.city;",
        ),
        (
            "a.py",
            "def show(title, limit=None):\n    if title:  # <\n        print(title[:limit])\n",
            "if title and limit is not None:",
        ),
        (
            "a.py",
            "def is_link(target):\n    if target.startswith('http'):  # <\n        return True\n",
            "if isinstance(target, str) and target.startswith('http'):",
        ),
        (
            "a.rs",
            "fn keep(names: &mut Vec<String>, name: &String) {\n    names.push(name); // <\n}\n",
            "names.push(name.clone());",
        ),
        (
            "a.js",
            "async function load(db) {\n  const row = db.read(); // <\n  return row.id;\n}\n",
            "const row = await db.read();",
        ),
    ],
)
def test_idioms_of_each_language_are_candidates(offers, name, source, fixed):
    assert fixed in offers(name, source, top=0)


CODEC = """
    class Codec:
        def encode(self, text):
    {guard}        return self.table.forward(text.strip())

        def decode(self, data):
            return self.table.backward(data.strip()){mark}
"""


def test_the_guard_that_the_last_commit_gave_a_twin(repo, offers):
    repo.commit({"codec.py": CODEC.format(guard="", mark="")})
    guard = '        if text is None:\n                raise ValueError("nothing given")\n    '
    repo.commit({"codec.py": CODEC.format(guard=guard, mark="")}, "Guard encode")
    found = offers("codec.py", CODEC.format(guard=guard, mark="  # <"), {"notes.txt": "later"}, top=30)
    assert any(text.startswith('if data is None: raise ValueError("nothing given") return') for text in found)


def test_the_value_that_the_message_names(offers):
    source = """
        class Writer {
            void write(Object value, Stream stream) {
                check(value, "value");
                check(value, "stream"); // <
                stream.put(value);
            }
        }
    """
    assert 'check(stream, "stream");' in offers("Writer.java", source, top=10)


def test_one_slip_on_every_line_of_a_range(offers):
    source = """
        def describe(shape, out):
            out.write(shap.name)  # <
            out.write(shap.size)
            out.write(shap.colour)  # <
    """
    assert offers("a.py", source)[0] == "out.write(shape.name) out.write(shape.size) out.write(shape.colour)"


def test_a_name_that_only_a_distant_file_spells_rightly(offers):
    source = "def size(box):\n    return box.circumfrence  # <\n"
    others = {"far/away.py": "def show(thing):\n    print(thing.circumference)\n"}
    assert offers("a.py", source, others)[0] == "return box.circumference"


def test_an_inherited_member(offers):
    others = {
        "Base.java": "class Base {\n    public long getBalance() { return 0; }\n}\n",
        "Account.java": "class Account extends Base {\n    public void close() { }\n}\n",
    }
    source = "class Bank {\n  long report(Account account) {\n    return account.balance(); // <\n  }\n}\n"
    assert offers("Bank.java", source, others)[0] == "return account.getBalance();"


def test_no_history_is_read_when_the_setting_says_none(repo, offers):
    source = "def mask(flags):\n    return flags & {}\n"
    repo.commit({"a.py": source.format("0x7F3")})
    repo.git("config", "ctx.history", "0")
    assert "return flags & 0x7F3" not in offers("a.py", source.format("0x7E1  # <"), top=0)


def test_nothing_is_borrowed_from_excluded_files(repo, offers):
    secret = "def mask(flags):\n    return flags & {}\n"
    repo.commit({"private/b.py": secret.format("0x7E1")})
    repo.commit({"private/b.py": secret.format("0x7F3")})
    source = secret.format("0x7E1  # <")
    assert "return flags & 0x7F3" in offers("a.py", source, top=0)
    repo.git("config", "ctx.exclude", "private/")
    assert "return flags & 0x7F3" not in offers("c.py", source, top=0)


def test_a_constructor_in_an_object_literal(offers):
    source = """
        exports.Request = Class({
          constructor: function(raw) { this.raw = raw; },
          trigger: function(name) { return name; },
          start: function(name) {
            return this.triger(name); // <
          }
        });
    """
    assert offers("a.js", source)[0] == "return this.trigger(name);"
