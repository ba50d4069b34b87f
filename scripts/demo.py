"""Builds a small project with a history, and shows the three uses on it. Run by `make demo`."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

LEDGER = """\
package bank;

import java.util.ArrayList;
import java.util.List;

public class Ledger {
    private final List<Entry> debits = new ArrayList<>();
    private final List<Entry> credits = new ArrayList<>();

    public void add(Entry entry) {
        (entry.cents() < 0 ? debits : credits).add(entry);
    }

    public long totalDebits() {
        long sum = 0;
        for (Entry entry : debits) {
            sum += Math.abs(entry.cents()) / 100;
        }
        return sum;
    }

    public long totalCredits() {
        long sum = 0;
        for (Entry entry : credits) {
            sum += Math.abs(entry.cents()) / 100;
        }
        return sum;
    }

    public Entry findDebit(String memo) {
        for (int i = 0; i <= debits.size(); i++) {
            if (debits.get(i).memo().equals(memo)) {
                return debits.get(i);
            }
        }
        return null;
    }
}
"""
ENTRY = """\
package bank;

public record Entry(String memo, long cents) {
    public String toLine() {
        return memo + "," + cents;
    }
}
"""
IMPORTER = """\
package bank;

public class Importer {
    public void load(Ledger ledger, String[] lines) {
        for (int i = 0; i < lines.length; i++) {
            ledger.add(parse(lines[i]));
        }
    }

    Entry parse(String line) {
        String[] cells = line.split(",");
        return new Entry(cells[0], Long.parseLong(cells[1]));
    }
}
"""
STATEMENT = """\
package bank;

public class Statement {
    public String row(Entry entry) {
        return "  " + entry.toLine();
    }

    public String footer(Ledger ledger) {
        return "Balance: " + (ledger.totalCredits() - ledger.totalDebits());
    }
}
"""
FILES = {"Ledger": LEDGER, "Entry": ENTRY, "Importer": IMPORTER, "Statement": STATEMENT}

# Each commit's message, and its edits as (class, old text, new text).
HISTORY = {
    "Separate cells with semicolons": [("Entry", '","', '";"'), ("Importer", '","', '";"')],
    "Indent rows further": [("Statement", '"  "', '"    "')],
    "Put the amount first": [
        ("Entry", 'memo + ";" + cents', 'cents + ";" + memo'),
        ("Importer", "cells[0], Long.parseLong(cells[1])", "cells[1], Long.parseLong(cells[0])"),
    ],
    "Use tabs, since memos hold semicolons": [("Entry", '";"', r'"\t"'), ("Importer", '";"', r'"\t"')],
}

# The demo must look the same whatever the reader's own Git settings are.
ENVIRONMENT = {
    **os.environ,
    **dict.fromkeys(("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"), os.devnull),
    **dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"), "Demo"),
    **dict.fromkeys(("GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "demo@example.com"),
    **dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T12:00:00Z"),
}


def git(*arguments: str) -> None:
    subprocess.run(["git", *arguments], env=ENVIRONMENT, check=True)


def show(*arguments: str) -> None:
    """Print a Git command as a user would type it, and run it."""
    words = []
    for argument in arguments:
        if " " in argument:
            words.append(shlex.quote(argument))
        else:
            words.append(argument)
    print("\n$ git", *words, flush=True)
    git(*arguments)


def edit(name: str, old: str, new: str) -> None:
    path = Path(f"src/{name}.java")
    path.write_text(path.read_text().replace(old, new, 1))


def build(folder: Path) -> None:
    if (folder / "src/Ledger.java").exists():  # an earlier demo
        shutil.rmtree(folder)
    (folder / "src").mkdir(parents=True)
    os.chdir(folder)
    git("init", "-q", "-b", "main")
    for name, text in FILES.items():
        Path(f"src/{name}.java").write_text(text)
    git("add", ".")
    git("commit", "-qm", "Add the ledger")
    for message, edits in HISTORY.items():
        for name, old, new in edits:
            edit(name, old, new)
        git("commit", "-qam", message)


def main(folder: Path) -> None:
    build(folder)
    print("# 1. What else must change if the line format does?")
    show("ctx", "impact", "Entry#toLine", "--top", "2")

    print("\n# 2. findDebit throws IndexOutOfBoundsException.")
    show("ctx", "fix", "src/Ledger.java:31", "--models", "edits", "--top", "1")

    print("\n# 3. Keep the cents in totalDebits, and forget totalCredits.")
    git("config", "ctx.deadline", "60")
    show("ctx", "hook", "install")
    edit("Ledger", " / 100", "")
    show("commit", "-qam", "Keep the cents")
    print(f"\nThe commit went through. The project is in {folder}, to try more on.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
