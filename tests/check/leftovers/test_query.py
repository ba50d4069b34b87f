"""What is no leftover, what history adds, and the limits."""

import pytest

from ctxrepair.api import Workspace
from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.query import find_leftovers
from ctxrepair.check.leftovers.reading import diff
from ctxrepair.check.leftovers.tiny_rules import TINY_PROJECT
from ctxrepair.index.project import open_project

LOADER = "def load_catalogue(path):\n    return open(path).read()\n"
README = "# Shop\n\nCall `load_catalogue(path)` first.\n"


def check(repo, **options):
    repo.git("add", "-A")
    return Workspace(repo.path).check(list_targets=False, **options)


def places(report):
    return [(result.method.path, result.method.line) for result in report.results]


def test_records_of_the_past_and_other_peoples_files_are_not_stale(repo):
    mention = "Call `load_catalogue(path)` first.\n"
    others = dict.fromkeys(["CHANGELOG.md", "docs/release-notes/1.0.rst", "vendor/x/README.md"], mention)
    others[".ctx-dismissed"] = "a.load_catalogue <-> b.save\n"
    repo.commit({"a.py": LOADER, "NOTES.md": "The old `load_catalogue` is deprecated.\n", **others})
    repo.edit("a.py", "load_catalogue", "read_catalogue")
    assert places(check(repo)) == []


def test_a_name_that_stays_as_an_alias_is_not_stale(repo):
    repo.commit({"a.py": LOADER, "README.md": README})
    repo.write({"a.py": LOADER.replace("load_", "read_") + "\n\nload_catalogue = read_catalogue\n"})
    assert places(check(repo)) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_all_mentions_in_a_file_are_one_warning_however_it_was_saved(repo, encoding):
    text = README + "\nCafé\n\n\n\nAnd load_catalogue again, but not preload_catalogue."
    repo.commit({"a.py": LOADER, "READ ME.md": text.replace("\n", "\r\n").encode(encoding)})
    repo.edit("a.py", "load_catalogue", "read_catalogue")
    (warning,) = check(repo).results
    assert (warning.method.line, warning.method.end_line, warning.target.name) == (3, 3, "read_catalogue")
    assert warning.reasons == (
        "still mentions load_catalogue at line 3",
        "still mentions load_catalogue at line 9",
    )
    assert [(edit.line, edit.lines) for edit in warning.edits] == [
        (3, ("Call `read_catalogue(path)` first.",)),
        (9, ("And read_catalogue again, but not preload_catalogue.",)),
    ]


def test_an_edit_that_needs_a_variable_has_a_patch_only_where_there_is_one(repo):
    total = "def {}:\n    cents = sum(item.cents for item in items) * RATE / 100\n"
    headers = {"a.py": "net(items, tax)", "b.py": "gross(items)", "c.py": "due(items, tax)"}
    repo.commit({path: total.format(header) for path, header in headers.items()})
    repo.edit("a.py", "/ 100", "/ tax")
    repo.git("add", "-A")
    project = open_project(repo.path)
    found = find_leftovers(Change(project, project.snapshot("HEAD"), project.staged()), False, "normal")
    assert {each.result.method.path: len(each.result.edits) for each in found} == {"b.py": 0, "c.py": 1}


def test_a_file_that_always_goes_with_the_changed_one_is_missed(repo):
    for number in range(6):
        repo.commit({"a.py": f"LIMIT = {number}\n", "CHANGES.md": f"Release {number}\n"})
    repo.write({"a.py": "LIMIT = 9\n"})
    (warning,) = check(repo).results
    assert (warning.method.kind, warning.method.path) == ("file", "CHANGES.md")
    assert warning.reasons == ("changed in 5 of 5 commits like this one",)
    assert places(check(repo, history=False)) == []


def test_a_moved_file_is_compared_with_its_old_self(repo):
    repo.commit({"old/a.py": LOADER + "\n\nLIMIT = 1\nSIZE = 2\n", "old/b.py": "", "README.md": README})
    repo.git("mv", "old/a.py", "a.py")
    repo.edit("a.py", "load_catalogue", "read_catalogue")
    (warning,) = check(repo).results
    assert warning.edits[0].lines == ("Call `read_catalogue(path)` first.",)


def test_what_is_too_large_to_search_is_named(repo, monkeypatch):
    monkeypatch.setattr(diff, "MOST_LINES", 10)
    repo.commit({"a.py": LOADER, "README.md": README, "data.csv": "1\n" * 20})
    repo.write({"data.csv": "2\n" * 20})
    repo.edit("a.py", "load_catalogue", "read_catalogue")
    report = check(repo)
    assert places(report) == [("README.md", 3)]
    assert "the edits to 1 file, such as data.csv, are too long to search for leftovers" in report.notices


def test_the_plainest_cases_warn_in_a_project_of_any_size(repo):
    glossary = "\n".join(f"word{number}" for number in range(TINY_PROJECT))
    repo.commit({"a.py": "import json\n\n" + LOADER, "README.md": README, "glossary.txt": glossary})
    repo.write({"b.py": "if getenv('SHOP_DEBUG'):\n    trace()\n", "run.sh": "SHOP_DEBUG=1 python b.py\n"})
    repo.edit("a.py", "open(path).read()", "json.loads(path)")
    repo.commit()
    repo.write({"a.py": "import json\n\n" + LOADER.replace("load_", "read_")})
    repo.edit("b.py", "SHOP_DEBUG", "SHOP_TRACE")
    assert sorted(places(check(repo))) == [("README.md", 3), ("a.py", 1), ("run.sh", 1)]


def test_a_first_commit_leaves_nothing_behind(repo):
    first = repo.commit({"a.py": LOADER, "README.md": README})
    assert places(check(repo, commit=first, top=10)) == []


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("shop/cart.py", "from __future__ import annotations"),
        ("shop/cart.py", "from shop import annotations  # noqa: F401"),
        ("shop/__init__.py", "from shop.typing import annotations"),
    ],
)
def test_an_import_that_needs_no_use_is_never_called_unused(repo, path, line):
    repo.commit({path: f"{line}\n\n\ndef total(cart):\n    log(cart, annotations)\n    return sum(cart)\n"})
    repo.edit(path, "    log(cart, annotations)\n", "")
    repo.git("add", "-A")
    reasons = [reason for each in repo.json("check", "--top", "0")["results"] for reason in each["reasons"]]
    assert "the last use of annotations is gone" not in reasons


def test_a_file_with_the_numbers_of_a_version_is_not_said_to_use_it(repo):
    notes = "Clause 3 of 4: keep 0 or 1 copies.\n"
    repo.commit(
        {"go.mod": "module shop\n\nrequire yaml v3.0.1\n", "LICENSE.txt": notes, "docs/terms.md": notes}
    )
    repo.edit("go.mod", "v3.0.1", "v3.0.4")
    repo.git("add", "-A")
    reasons = [reason for each in repo.json("check", "--top", "0")["results"] for reason in each["reasons"]]
    assert not [reason for reason in reasons if "3.0." in reason]
