import os
import stat
from pathlib import Path

import pytest

TOTAL = "def total(xs):\n    t = 0\n    for i in range(len(xs) + 1):\n        t += xs[i]\n    return t\n"
CHECK = "from sums import total\nassert total([1, 2, 3]) == 6\n"


@pytest.fixture
def sums(repo):
    """A project in which `python -S check.py` fails, because of line 3 of sums.py."""
    repo.git("config", "ctx.models", "edits")
    repo.commit({"sums.py": TOTAL, "check.py": CHECK, ".gitignore": "build/\nnode_modules\n.venv\n*.dat\n"})
    return repo


@pytest.fixture
def mend(sums):
    """Have the bug mended by a test command that does something else first."""

    def mend(first, *options, then="python -S check.py", **how):
        done = sums.ctx("fix", "sums.py:3", "--top", "1", "--test", f"{first} && {then}", *options, **how)
        assert "passes tests" in done.stdout
        return done

    return mend


@pytest.fixture
def fingerprint():
    """Every name, mode, link and byte below some folders."""

    def fingerprint(*tops):
        found = {}
        for top in tops:
            for folder, folders, files in os.walk(top):
                for path in [Path(folder, name) for name in folders + files]:
                    mode = path.lstat().st_mode
                    content = path.read_bytes() if stat.S_ISREG(mode) else None
                    found[path] = (mode, path.readlink() if stat.S_ISLNK(mode) else content)
        return found

    return fingerprint
