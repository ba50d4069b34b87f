"""`samples/` holds what the real tools printed for the small `projects/`, under each one's command.

Only the machine's folders were renamed and long runs of a runner's own frames cut. `\\e` is the escape
character. `dotnet test` ran with a small test adapter in place of xUnit's.
"""

import re
from pathlib import Path

import pytest

from ctxrepair.fix.failures.reading import first_message, read_failures
from ctxrepair.fix.symptoms.reading import read_symptoms
from ctxrepair.index.project import open_project
from ctxrepair.index.texts import Texts

# For each command, each failure: its test, the lines of its frames, and a part of its message.
PYTHON = ["test_empty cart:2 cart:16 test_cart:8 ZeroDivisionError", "test_two_prices test_cart:14 6 != 5"]
NODE = ["may be empty cart:2 cart:17 cart.test:6 reading 'price'", "holds two prices cart.test:13 6"]
GO = ["TestTwoPrices cart_test:10 got 6, want 5", "TestEmpty cart:6 cart:19 cart_test:16 divide by zero"]
JAVA = ["twoPrices CartTest:18 <5> but was", "empty Cart:7 Cart:20 CartTest:10 / by zero"]
EXPECTED = {
    "python": {
        "pytest": PYTHON,
        "pytest --tb=short --color=yes": PYTHON,
        "pytest --tb=line -q": [" cart:2 division by zero"],
        "pytest --tb=no -q": ["test_empty test_cart:7 ZeroDivision", "test_two_prices test_cart:10 6 != 5"],
        "pytest --tb=native": PYTHON,
        "python -m unittest": PYTHON,
        "mypy shop": [" tax:2 prise"],
        "ruff check shop": [" tax:2 prise"],
        "ruff check shop --output-format github": [" tax:2 prise"],
    },
    "javascript": {
        "node --test --test-reporter=tap": NODE,
        "node --test --test-reporter=spec": NODE,
        "node -e 'new (require(\"./src/cart.js\").Cart)().first()'": [" cart:2 cart:17 reading 'price'"],
        "jest": NODE,
        "vitest run --globals": NODE,
        "mocha": NODE,
        "tsc --noEmit src/tax.ts": [" tax:2 prise"],
        "tsc --noEmit --pretty src/tax.ts": [" tax:2 prise"],
        "eslint src/fee.js": [" fee:2 prise"],
    },
    "go": {
        "go test ./cart": GO,
        "go test -v ./cart": GO,
        "go test -json ./cart": GO,
        "go vet ./tax": [" tax:4 undefined: prise"],
        "go build ./tax": [" tax:4 undefined: prise"],
    },
    "rust": {
        "cargo test": ["two_prices lib:40 lib:36 left: 6", "empty lib:8 lib:31 divide by zero"],
        "RUST_BACKTRACE=1 cargo test": [
            "two_prices lib:40 lib:36 left: 6",
            "empty lib:8 lib:22 lib:32 lib:31 divide by zero",
        ],
        "cargo build": [" tax:3 prise"],
    },
    "c": {
        "g++ -Wall -c src/tax.cpp": [" tax:3 prise"],
        "./test_cart": [" test_cart:13 total(prices, 2) == 5"],
        "./test_cart_with_sanitizer empty": [" cart:4 cart:8 test_cart:8 test_cart:17 SEGV"],
    },
    "java": {
        "javac src/main/java/com/acme/Tax.java": [" Tax:5 variable prise"],
        "mvn test": [JAVA[0], "empty CartTest:10 / by zero"],
        "mvn test -DtrimStackTrace=false": JAVA,
        "mvn compile": [" Tax:5 variable prise"],
        "gradle test": ["twoPrices CartTest:18 AssertionFailed", "empty CartTest:10 ArithmeticException"],
        "java org.junit.platform.console.ConsoleLauncher -c com.acme.CartTest": JAVA,
    },
    "kotlin": {"kotlinc src/main/kotlin/Tax.kt": [" Tax:4 prise"]},
    "csharp": {
        "dotnet build": [" Tax:7 prise"],
        "dotnet test bin/Debug/net10.0/Shop.TestAdapter.dll": [
            "Empty Cart:9 Cart:25 CartTests:8 divide by zero",
            "TwoPrices CartTests:17 Expected: 5",
        ],
    },
}

PREFIXES = [
    "2026-03-01T10:15:30.1234567Z ",
    "unit tests\tRun tests\t2026-03-01T10:15:30.1234567Z ",
    "[2026-03-01T10:15:30.123Z] ",
    "10:15:30 ",
    "#12 3.456 ",
    "web-1  | ",
    "@acme/shop:test: ",
]


def reader(repo, files=None, cwd="."):
    if files:
        repo.commit(files)
    project = open_project(repo.path / cwd)
    texts = Texts(project.snapshot())
    return lambda output: read_failures(output, project, texts)


def places(failure):
    return [*failure.frames, *filter(None, [failure.definition])]


def as_on_windows(output):
    return re.sub(r"/builds/shop[\w/.-]*", lambda path: "D:\\\\a b" + path[0].replace("/", "\\\\"), output)


@pytest.mark.parametrize("language", EXPECTED)
def test_the_real_output_of_each_tool(repo, shop, language):
    samples = shop(language)
    read = reader(repo)
    assert samples.keys() == EXPECTED[language].keys()
    for command, output in samples.items():
        failures = read(output)
        assert len(failures) == len(EXPECTED[language][command]), (command, failures)
        for failure, expected in zip(failures, EXPECTED[language][command], strict=True):
            start = " ".join([failure.test, *(f"{Path(path).stem}:{line}" for path, line in places(failure))])
            assert expected.startswith(f"{start} "), (command, failure)
            assert expected.removeprefix(f"{start} ") in failure.message, (command, failure)
            assert failure.is_diagnostic == ("prise" in expected), command


@pytest.mark.parametrize("language", EXPECTED)
def test_a_log_from_another_machine_reads_the_same(repo, shop, language):
    samples = shop(language)
    read = reader(repo)
    for command, output in samples.items():
        expected = [(failure.test, places(failure)) for failure in read(output)]
        logs = ["".join(f"{prefix}{line}\r\n" for line in output.splitlines()) for prefix in PREFIXES]
        for log in [*logs, as_on_windows(output)]:
            assert [(failure.test, places(failure)) for failure in read(log)] == expected, (command, log)


@pytest.mark.parametrize("language", EXPECTED)
def test_each_message_shows_its_symptom(repo, shop, language):
    samples = shop(language)
    read = reader(repo)
    for command, output in samples.items():
        if command in ("gradle test", "./test_cart", "pytest --tb=no -q"):  # which cut the message short
            continue
        for failure in read(output):
            symptoms = read_symptoms(failure.message)
            assert symptoms, (command, failure.message)
            if failure.is_diagnostic:
                assert (symptoms[0].kind, symptoms[0].name) == ("unknown_name", "prise"), command
            elif "price" in failure.test.lower():
                assert (symptoms[0].expected, symptoms[0].actual) == ("5", "6"), (command, failure.message)


def test_java_starts_at_the_root_cause_and_tells_packages_apart(repo):
    cart, test = "src/main/java/com/acme/Cart.java", "src/test/java/com/acme/CartTest.java"
    read = reader(repo, dict.fromkeys([cart, test, "src/main/java/com/other/Cart.java"], ""))
    (failure,) = read("""
[ERROR] com.acme.CartTest.adds -- Time elapsed: 0.01 s <<< ERROR!
java.lang.IllegalStateException: failed
\tat app//com.acme.Cart.add(Cart.java:30)
\tat org.library.Cart.run(Cart.java:833)
\tat com.acme.CartTest.adds (CartTest.java:9)
Caused by: java.lang.NullPointerException
\tat com.acme.Cart$Line.<init>(Cart.java:71)
\tat com.acme.Cart.lambda$add$0(Cart.java:28) ~[classes/:na]
\t... 3 more
""")
    assert failure.frames == ((cart, 71), (cart, 28), (cart, 30), (test, 9))
    assert failure.message.startswith("java.lang.NullPointerException")


def test_kotlins_folders_need_not_follow_its_packages(repo, shop):
    shop("kotlin")
    (failure,) = reader(repo)("""
CartTest > may be empty() FAILED
    java.lang.ArithmeticException: / by zero
        at com.acme.CartKt.share(Cart.kt:4)
        at com.acme.CartTest.may be empty(CartTest.kt:6)
""")
    assert (failure.test, [line for _, line in failure.frames]) == ("may be empty", [4, 6])


def test_python_starts_at_the_innermost_frame_of_the_root_cause(repo):
    read = reader(
        repo, dict.fromkeys(["src/shop/cart.py", "cart.py", "my tests/a b.py", "json/decoder.py"], "")
    )
    (failure,) = read("""
Traceback (most recent call last):
  File "/home/me/shop/.tox/py/lib/python3.11/site-packages/shop/cart.py", line 4, in load
  File "C:\\shop\\cart.py", line 8, in parse
  File "/usr/lib/python3.11/json/decoder.py", line 337, in decode
ValueError: bad

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "my tests/a b.py", line 3, in <module>
  File "/venv/lib/python3.11/site-packages/cart.py", line 1, in other
KeyError: 1
""")
    assert failure.frames == (("cart.py", 8), ("src/shop/cart.py", 4), ("my tests/a b.py", 3))
    assert failure.message == "ValueError: bad\nKeyError: 1"


def test_namesakes_go_by_the_current_folder_and_never_to_a_dependency(repo):
    files = ["web/src/a.ts", "api/src/a.ts", "api/app/(shop)/[id]/page.tsx", "api/lib/b.js", "index.js"]
    read = reader(repo, dict.fromkeys(files, b"\n" * 9), cwd="web")
    (failure,) = read("""
Error: no
    at f (src/a.ts:1:1)
    at g (/x/node_modules/y/index.js:2:1)
    at h (/ci/api/app/(shop)/[id]/page.tsx:3:1)
    at file:///my%20app/lib/b.js?t=1:4:1
""")
    assert failure.frames == ((files[0], 1), (files[2], 3), (files[3], 4))


def test_logs_and_warnings_beside_a_failure_are_left_out(repo, shop):
    output = shop("python")["pytest"]
    read = reader(repo)
    noise = "=== warnings summary ===\n  shop/tax.py:1: DeprecationWarning: old\n"
    logged = "--- Captured log call ---\nINFO shop:tax.py:2 taxed\n"
    assert read(output.replace("=========================== short", f"{logged}{noise}=== short")) == read(
        output
    )
    assert read(f"{noise}=== 2 passed in 0.1s ===\n") == []


def test_a_message_needs_no_place():
    assert first_message("\x1b[31mKeyError: 'price'\x1b[0m\r\n") == "KeyError: 'price'"
