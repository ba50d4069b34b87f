"""Each kind of warning can be dismissed alone, and stays dismissed when its lines move."""

import shlex

import pytest

FILES = {
    "lib.py": "PAGE_LIMIT = 3\n\n\ndef load_catalogue(path):\n    return open(path).read()\n",
    "user.py": "from lib import PAGE_LIMIT\n",
    "docs/a b.md": "# Shop\n\nCall `load_catalogue(path)` first.\n",
}


def warnings(ctx, *options):
    return ctx("check", "--json", *(options or ["--worktree"])).json["results"]


@pytest.fixture
def renamed(repo):
    repo.commit(FILES)
    repo.edit("lib.py", "load_catalogue", "read_catalogue")
    repo.edit("lib.py", "PAGE_LIMIT", "MOST_PAGES")
    return repo


def test_a_warning_is_dismissed_by_its_two_symbols_and_stays_so(renamed, ctx):
    broken, stale = warnings(ctx)
    ctx("dismiss", stale["target"], stale["symbol"])
    renamed.edit("docs/a b.md", "# Shop", "# Shop\n\nNew\nlines")
    assert warnings(ctx) == [broken]
    ctx("dismiss", broken["symbol"], broken["target"])
    renamed.edit("user.py", "from", "import os\nfrom")
    assert warnings(ctx) == []
    assert "\nversion 1\n" in (renamed.path / ".ctx-dismissed").read_text()


def test_a_dismissed_broken_line_does_not_come_back_as_a_doubt(repo, ctx):
    definition = "def is_valid_cidr(text):\n    return '/' in text\n"
    repo.commit({"lib.py": f"{definition}\n\ndef bypass(host):\n    return is_valid_cidr(host)\n"})
    repo.edit("lib.py", "is_valid_cidr", "valid_cidr")
    (broken,) = warnings(ctx)
    ctx("dismiss", broken["target"], broken["symbol"])
    assert warnings(ctx) == []


def test_the_printed_command_works_once_the_old_names_are_committed_away(renamed, ctx):
    renamed.commit()
    for left in (1, 0):
        printed = ctx("check", "--commit", "HEAD").out.splitlines()[-1]
        ctx(*shlex.split(printed)[2:])
        assert len(warnings(ctx, "--commit", "HEAD")) == left


def test_dismissing_two_files_hides_their_doubts_but_not_broken_code(renamed, ctx):
    ctx("dismiss", "lib.py", "docs/a b.md")
    ctx("dismiss", "lib.py", "user.py")
    assert [each["path"] for each in warnings(ctx)] == ["user.py"]
    assert "has no line 9" in ctx("dismiss", "lib.py", "user.py:9", code=2).err
    assert "no_such_name" in ctx("dismiss", "lib.py", "no_such_name", code=2).err
