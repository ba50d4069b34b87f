"""Builds a small project with a history, and shows each use on it. Run by `make demo`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

MONEY = """\
def to_cents(text):
    return round(float(text) * 100)


def as_text(cents):
    return f"{cents / 100:.2f}"
"""
LEDGER = """\
class Ledger:
    def __init__(self):
        self.debits = []
        self.credits = []

    def add(self, entry):
        (self.debits if entry.cents < 0 else self.credits).append(entry)

    def total_debits(self):
        total = 0
        for entry in self.debits:
            total += abs(entry.cents) // 100
        return total

    def total_credits(self):
        total = 0
        for entry in self.credits:
            total += abs(entry.cents) // 100
        return total

    def count_entries(self):
        return len(self.debits) - len(self.credits)
"""
ENTRY = """\
from bank.money import as_text


class Entry:
    def __init__(self, memo, cents):
        self.memo = memo
        self.cents = cents

    def to_line(self):
        return self.memo + "," + as_text(self.cents)
"""
IMPORTER = """\
from bank.entry import Entry
from bank.money import to_cents


def load(ledger, lines):
    for line in lines:
        ledger.add(parse(line))


def parse(line):
    memo, amount = line.split(",")
    return Entry(memo, to_cents(amount))
"""
TEST = """\
import unittest

from bank.entry import Entry
from bank.ledger import Ledger


class LedgerTest(unittest.TestCase):
    def test_count_entries(self):
        ledger = Ledger()
        ledger.add(Entry("rent", -900))
        ledger.add(Entry("pay", 2000))
        self.assertEqual(ledger.count_entries(), 2)
"""
FILES = {
    ".gitignore": "__pycache__/\n",
    "bank/__init__.py": "",
    "bank/money.py": MONEY,
    "bank/ledger.py": LEDGER,
    "bank/entry.py": ENTRY,
    "bank/importer.py": IMPORTER,
    "test_ledger.py": TEST,
}

# Each commit's message, and its edits as (module, old text, new text).
HISTORY = {
    "Separate cells with semicolons": [("entry", '","', '";"'), ("importer", '","', '";"')],
    "Put the amount first": [
        ("entry", 'self.memo + ";" + as_text(self.cents)', 'as_text(self.cents) + ";" + self.memo'),
        ("importer", "memo, amount =", "amount, memo ="),
    ],
    "Use tabs, since memos hold semicolons": [("entry", '";"', r'"\t"'), ("importer", '";"', r'"\t"')],
    "Allow commas in amounts": [("money", "float(text)", 'float(text.replace(",", ""))')],
}

# The demo must look the same whatever the reader's own Git settings are.
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    **dict.fromkeys(("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"), os.devnull),
    **dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"), "Demo"),
    **dict.fromkeys(("GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "demo@example.com"),
    **dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T12:00:00Z"),
}


def git(*arguments: str) -> None:
    subprocess.run(["git", *arguments], env=ENVIRONMENT, check=True)


def show(command: str) -> None:
    """Print a command as a user would type it, and run it."""
    print(f"\n$ {command}", flush=True)
    subprocess.run(command, shell=True, env=ENVIRONMENT, check=True)


def edit(module: str, old: str, new: str) -> None:
    path = Path(f"bank/{module}.py")
    path.write_text(path.read_text().replace(old, new, 1))


def build(folder: Path) -> None:
    if (folder / "bank/ledger.py").exists() or (folder / "src/Ledger.java").exists():  # an earlier demo
        shutil.rmtree(folder)
    (folder / "bank").mkdir(parents=True)
    os.chdir(folder)
    git("init", "-q", "-b", "main")
    for path, text in FILES.items():
        Path(path).write_text(text)
    git("add", ".")
    git("commit", "-qm", "Add the ledger")
    for message, edits in HISTORY.items():
        for module, old, new in edits:
            edit(module, old, new)
        git("commit", "-qam", message)


def main(folder: Path) -> None:
    build(folder)
    git("config", "ctx.deadline", "60")
    git("config", "ctx.models", "edits")
    show("git ctx hook install")

    print("\n# 1. Rename a function, and forget the module that imports it.")
    edit("money", "to_cents", "parse_amount")
    show("git commit -qam 'Rename to_cents'")
    show("git ctx check --commit HEAD --apply >/dev/null && git diff --unified=0")
    git("commit", "-qa", "--amend", "--no-edit")

    print("\n# 2. A test fails, and its trace names only the test.")
    show("git ctx fix --test 'python -m unittest' --top 1 --apply")
    git("commit", "-qam", "Count all entries")

    print("\n# 3. What else must change if the line format does?")
    show("git ctx impact Entry.to_line --top 1")

    print("\n# 4. Keep the cents in total_debits, and forget total_credits.")
    edit("ledger", " // 100", "")
    show("git commit -qam 'Keep the cents'")
    print(f"\nThe hook only warns, so the commits went through. The project is in {folder}, to try more on.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
