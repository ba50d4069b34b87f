"""The cases that warn in a project of any size, each beside the like case that must not."""

import re

import pytest

from ctxrepair.api import Workspace
from ctxrepair.check.leftovers.model import LeftoversModel
from ctxrepair.check.leftovers.tiny_rules import TINY_PROJECT

HALF = re.compile(r"⟦([^¦⟧]*)¦([^⟧]*)⟧")
GLOSSARY = "\n".join(f"word{number}" for number in range(TINY_PROJECT))
PADDING = "\n" * 9
RENAMED = "".join(f"{verb}(⟦max_wait¦time_limit⟧)\n" for verb in ("start", "stop", "pause"))
SWEPT = "".join(f"{name} = ⟦old_clock.now¦clock.read⟧()\n" for name in "abc")
BRANCHES = "void f(void) {{\n{}\n  fill(buffer, ⟦size¦size - 1⟧, 0);\n{}\n  fill(buffer, size, 0);\n{}\n}}\n"
UNUSED = "import json\n{}\n\ndef load(path):\n    return ⟦json.loads(path)¦path⟧\n"
SETTINGS = "D = {\n⟦    'keep_files': 1,\n¦⟧}\n⟦print(D['keep_files'])\n¦⟧"
GONE_FILE = {"⟦tools/make_icons.sh¦⟧": "echo icons\n"}

# `⟦old¦new⟧` is the change. The value is the file that must be warned of.
CASES = {
    "rename-missed-one": ({"run.lua": RENAMED, "other.lua": "resume(max_wait)\n"}, "other.lua"),
    "rename-left-many": ({"run.lua": RENAMED, "other.lua": f"resume(max_wait){PADDING}" * 5}, None),
    "sweep-missed-one": ({"a.lua": SWEPT, "b.lua": "d = old_clock.now()\n"}, "b.lua"),
    "single-edit": ({"a.lua": SWEPT.splitlines()[0] + "\n", "b.lua": "d = old_clock.now()\n"}, None),
    "other-branch": ({"a.c": BRANCHES.format("#ifdef WIN32", "#else", "#endif")}, "a.c"),
    "no-branch": ({"a.c": BRANCHES.format("", "", "")}, None),
    "removed-key": ({"a.py": SETTINGS, "b.py": "f(D['keep_files'])\n"}, "b.py"),
    "gone-file": (GONE_FILE | {"ci.yml": "run: sh tools/make_icons.sh\n"}, "ci.yml"),
    "gone-files-namesake": (GONE_FILE | {"ci.yml": "run: sh /opt/theme/make_icons.sh\n"}, None),
    "unused-import": ({"a.py": UNUSED.format("")}, "a.py"),
    "unused-import-beside-a-switch": ({"a.py": UNUSED.format("from __future__ import annotations")}, "a.py"),
    "unused-import-among-others": ({"a.py": UNUSED.format("import socket")}, None),
    "removed-function": (
        {"a.py": "⟦def load_all():\n    pass\n¦⟧", "README.md": "Call `load_all`.\n"},
        "README.md",
    ),
    "removed-local": (
        {
            "A.java": "class A {\n    void f() {\n⟦        int itemCount = 1;\n¦⟧    }\n}\n",
            "README.md": "It shows `itemCount`.\n",
        },
        None,
    ),
}


def files_of(files, side):
    marked = {HALF.sub(lambda found: found[side], path): text for path, text in files.items()}
    return {path: HALF.sub(lambda found: found[side], text) for path, text in marked.items() if path}


@pytest.mark.parametrize("name", CASES)
def test_a_rule_warns_though_the_model_does_not(repo, monkeypatch, name):
    probabilities = LeftoversModel.probabilities
    monkeypatch.setattr(LeftoversModel, "probabilities", lambda *given: probabilities(*given) / 100)
    files, expected = CASES[name]
    before, after = files_of(files, 1), files_of(files, 2)
    repo.commit(before | {"glossary.txt": GLOSSARY})
    for path in before.keys() - after.keys():
        (repo.path / path).unlink()
    repo.write(after)
    repo.git("add", "-A")

    warned = {result.method.path for result in Workspace(repo.path).check(list_targets=False).results}
    assert warned == ({expected} if expected else set())
