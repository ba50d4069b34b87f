"""An error or a hint brings the edit that answers it to the top."""

import pytest

from ctxrepair.fix.symptoms.reading import read_symptoms

FRAMES = {
    "py": "def f(order, items, key, count):\n    {}\n",
    "js": "async function f(order, items, key, count) {{\n  {}\n}}\n",
    "ts": "function f(order: Order, key: string): number {{\n  {}\n}}\n",
    "java": "class A {{\n    int f(Order order, int[] items, long count) {{\n        {}\n    }}\n}}\n",
    "kt": "fun f(order: Order?): Int? {{\n    {}\n}}\n",
    "cs": "class A\n{{\n    string F(Order order)\n    {{\n        {}\n    }}\n}}\n",
    "go": "package a\n\nfunc f(order *Order, count int64) int {{\n\t{}\n}}\n",
    "rs": "fn f(items: Vec<i32>, key: &str) -> String {{\n    {}\n}}\n",
}

UNDEFINED = "TypeError: Cannot read properties of undefined (reading '{}')"
ERRORS = [
    ("js", "return order.buyer.name;", UNDEFINED.format("name"), "return order.buyer?.name;"),
    ("js", "return order.buyer.name;", UNDEFINED.format("buyer"), "return order?.buyer.name;"),
    ("js", "return order.lines[0];", UNDEFINED.format("0"), "return order.lines?.[0];"),
    (
        "js",
        "for (const x of items) g(x);",
        "TypeError: items is not iterable",
        "for (const x of items ?? []) g(x);",
    ),
    ("js", "return items.contains(key);", "items.contains is not a function", "return items.includes(key);"),
    ("js", "const page = load(key);", "Received: Promise {}", "const page = await load(key);"),
    (
        "ts",
        "return order.fee.net;",
        "error TS18048: 'order.fee' is possibly 'undefined'.",
        "return order.fee?.net;",
    ),
    ("ts", "return key;", "Type 'string' is not assignable to type 'number'.", "return Number(key);"),
    (
        "kt",
        "return order.count",
        "Only safe (?.) or non-null asserted (!!.) calls are allowed",
        "return order?.count",
    ),
    (
        "cs",
        "return order.Name;",
        "Object reference not set to an instance of an object.",
        "return order?.Name;",
    ),
    (
        "py",
        "if order.paid: return 1",
        "AttributeError: 'NoneType' object has no attribute 'paid'",
        "if order is not None and order.paid: return 1",
    ),
    (
        "java",
        "return order.count();",
        'Cannot invoke "Order.count()" because "order" is null',
        "if (order == null) { return 0; } return order.count();",
    ),
    (
        "go",
        "return order.Count",
        "nil pointer dereference",
        "if order == nil { return 0 } return order.Count",
    ),
    ("py", 'return order["note"]', "KeyError: 'note'", 'return order.get("note")'),
    ("py", "order[key] += 1", "KeyError: 'tea'", "order[key] = order.get(key, 0) + 1"),
    ("py", "order[key].append(count)", "KeyError: 3", "order.setdefault(key, []).append(count)"),
    ("py", "return items[len(items)]", "IndexError: list index out of range", "return items[len(items) - 1]"),
    (
        "java",
        "return items[items.length];",
        "Index 3 out of bounds for length 3",
        "return items[items.length - 1];",
    ),
    (
        "py",
        "return max(items)",
        "ValueError: max() arg is an empty sequence",
        "return max(items, default=None)",
    ),
    (
        "py",
        "return key / count",
        "ZeroDivisionError: division by zero",
        "if count == 0: return 0 return key / count",
    ),
    ("py", "return len(itmes)", "NameError: name 'itmes' is not defined", "return len(items)"),
    ("py", "items.push(key)", "AttributeError: 'list' object has no attribute 'push'", "items.append(key)"),
    (
        "py",
        "return f(1, 2, 3, cuont=4)",
        "f() got an unexpected keyword argument 'cuont'",
        "return f(1, 2, 3, count=4)",
    ),
    ("py", 'return "n=" + count', 'can only concatenate str (not "int") to str', 'return "n=" + str(count)'),
    (
        "py",
        "return items[count / 2]",
        "list indices must be integers or slices, not float",
        "return items[count // 2]",
    ),
    ("py", "return len(order.keys)", "object of type 'method' has no len()", "return len(order.keys())"),
    ("java", "return count;", "possible lossy conversion from long to int", "return (int) count;"),
    ("go", "return count", "cannot use count (variable of type int64) as int value", "return int(count)"),
    ("rs", "key", "expected `String`, found `&str`", "key.to_string()"),
    ("py", 'return f"Helo, {key}"', "assert 'Helo, Ann' == 'Hello, Ann'", 'return f"Hello, {key}"'),
    ("py", "return key", "AssertionError: 'ann ' != 'ann'", "return key.strip()"),
    ("js", "return key;", 'Expected: "ann"\nReceived: "Ann"', "return key.toLowerCase();"),
    ("py", "return sum(items) // count", "assert 2 == 2.5", "return sum(items) / count"),
    ("py", "sorted(items)", "assert None == [1, 2]", "return sorted(items)"),
]
HINTS = [
    ("py", "return count - key", "the operands are swapped", "return key - count"),
    ("py", "return min(items)", "should use max instead of min", "return max(items)"),
    ("py", "return count > key", "should be >=", "return count >= key"),
    ("js", "return order.buyer.name;", "order.buyer may be undefined", "return order.buyer?.name;"),
    ("py", 'check(order, "key")', "use key", "check(order, key)"),
    ("py", "return count / key", "round up", "return math.ceil(count / key)"),
]


def best_for(offers, extension, line, **complaint):
    mark = "  # <" if extension == "py" else " // <"
    return offers(f"a.{extension}", FRAMES[extension].format(line + mark), **complaint)[0]


@pytest.mark.parametrize(("extension", "line", "error", "fixed"), ERRORS)
def test_the_error_steers(offers, extension, line, error, fixed):
    assert best_for(offers, extension, line, error=error) == fixed


@pytest.mark.parametrize(("extension", "line", "hint", "fixed"), HINTS)
def test_the_hint_steers(offers, extension, line, hint, fixed):
    assert best_for(offers, extension, line, hint=hint) == fixed


def test_an_error_that_says_nothing_changes_nothing(repo, ask):
    repo.commit({"a.py": FRAMES["py"].format("return count + key")})
    steered, plain = ask("a.py:2", error="it went wrong").results, ask("a.py:2").results
    assert [(each.patch.text, each.chance) for each in steered] == [
        (each.patch.text, each.chance) for each in plain
    ]


@pytest.mark.parametrize(
    ("message", "kinds"),
    [
        ("expected:<a[b]c> but was:<a[B]c>", ["mismatch", "wrong_case"]),
        ("assert [1, 2] == [2, 1]", ["mismatch", "wrong_order"]),
        ("got 1500, want 15", ["mismatch", "wrong_factor"]),
        ("TypeError: f() takes 1 positional argument but 2 were given", ["too_many_arguments"]),
        ("TypeError: 'coroutine' object is not subscriptable", ["missing_await"]),
        ("unsupported operand type(s) for +: 'int' and 'NoneType'", ["null"]),
        ("2 passed in 0.1s", []),
    ],
)
def test_symptoms(message, kinds):
    assert [symptom.kind for symptom in read_symptoms(message)] == kinds
