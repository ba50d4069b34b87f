"""A warning's patch changes its own bytes and no others, and `--apply` never loses an edit."""

import codecs
import sys
import textwrap

import click
import pytest
from samples import TWINS

from ctxrepair.api import CtxError, Workspace

TEXT = textwrap.dedent(TWINS).lstrip()
SAVED_AS = {
    "crlf": ("a.py", lambda text: text.replace("\n", "\r\n").encode()),
    "no final newline": ("a b.py", lambda text: text.rpartition("\n    return")[0].encode()),
    "bom": ('größe "x".py', lambda text: codecs.BOM_UTF8 + text.encode()),
    "latin-1": ("a.py", lambda text: text.replace("cents)", "cénts)").encode("latin-1")),
    "utf-16": ("a.py", lambda text: text.encode("utf-16")),
}
SHOP = {
    "shop.py": "def price(n):\n    return n * 2\n\n\ndef tax(n):\n    return n // 5\n",
    "till.py": "from shop import price, tax\n\n\ndef total(n):\n    return price(n) + tax(n)\n",
}


def read(repo, name):
    return (repo.path / name).read_bytes().decode()


def git_apply(repo, patch):
    done = repo.run("git", "apply", stdin=patch)
    assert done.returncode == 0, done.stderr + patch


@pytest.fixture
def half_done(repo):
    repo.commit({"a.py": TEXT})
    repo.edit("a.py", "// 100", "// 10")
    repo.git("add", ".")
    return repo


@pytest.mark.parametrize(("name", "save"), SAVED_AS.values(), ids=SAVED_AS)
def test_git_apply_and_our_own_writer_give_the_same_bytes(repo, ctx, name, save):
    half, whole = save(TEXT.replace("// 100", "// 10", 1)), save(TEXT.replace("// 100", "// 10"))
    repo.commit({name: save(TEXT)})
    repo.write({name: half})
    repo.git("add", ".")
    (warning,) = ctx("check", "--json").json["results"]
    git_apply(repo, warning["patch"])
    assert (repo.path / name).read_bytes() == whole

    repo.write({name: half})
    assert ctx("check", "--apply", "--json").json["applied"] == [1]
    assert (repo.path / name).read_bytes() == whole
    assert repo.git("status", "--porcelain").startswith("MM ")


def test_line_ends_that_git_converts_are_kept(repo, ctx):
    repo.git("config", "core.autocrlf", "true")
    repo.commit({"a.py": TEXT.replace("\n", "\r\n").encode()})
    repo.edit("a.py", "// 100", "// 10")
    repo.git("add", ".")
    for options in ([], ["--worktree"]):
        done = repo.run("git", "apply", "--check", stdin=ctx("check", "--format", "patch", *options).out)
        assert done.returncode == 0, done.stderr
    ctx("check", "--apply")
    assert read(repo, "a.py") == TEXT.replace("// 100", "// 10").replace("\n", "\r\n")


def test_a_patch_moves_with_its_lines_and_is_not_made_twice(half_done, ctx):
    half_done.edit("a.py", "def credits", "# not\n# staged\ndef credits")
    expected = TEXT.replace("// 100", "// 10").replace("def credits", "# not\n# staged\ndef credits")
    assert "patched 1 of 1 warning" in ctx("check", "--apply").err
    assert "nothing was written" in ctx("check", "--apply").err
    assert read(half_done, "a.py") == expected


def test_a_line_that_the_user_has_edited_since_is_left_alone(half_done, ctx):
    half_done.edit("a.py", "// 100", "// 100  # mine")
    before = read(half_done, "a.py")
    assert "a.py:13 is not patched, as it has been edited since" in ctx("check", "--apply").err
    assert read(half_done, "a.py") == before
    (half_done.path / "a.py").unlink()
    assert "not in the working tree" in ctx("check", "--apply").err


def test_a_past_commit_is_finished_only_on_its_own_branch(half_done, ctx):
    half_done.commit()
    half_done.git("switch", "-qc", "other", "HEAD~")
    assert "not on this branch" in ctx("check", "--commit", "main", "--apply", code=2).err
    half_done.git("switch", "-q", "main")
    half_done.commit({"a.py": "import os\n" + read(half_done, "a.py")})
    ctx("check", "--commit", "HEAD~", "--apply")
    assert read(half_done, "a.py") == "import os\n" + TEXT.replace("// 100", "// 10")


@pytest.mark.parametrize("answer", [True, False])
def test_each_patch_can_be_picked(half_done, ctx, monkeypatch, answer):
    assert "in a terminal" in ctx("check", "-i", code=2).err
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True, raising=False)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True, raising=False)
    monkeypatch.setattr(click, "confirm", lambda _: answer)
    assert "+ total += abs(entry.cents) // 10" in ctx("check", "-i").out
    assert ("// 100" in read(half_done, "a.py")) is not answer


def test_a_program_applies_a_report_where_it_was_made(half_done, new_repo):
    workspace = Workspace(half_done.path)
    report = workspace.check(worktree=True)
    with pytest.raises(CtxError, match="another repository"):
        Workspace(new_repo("other").path).apply_warnings(report)
    assert workspace.apply_warnings(report, []).applied == ()
    assert workspace.apply_warnings(report).applied == (1,)
    assert workspace.check(worktree=True).results == ()


def test_patches_of_one_file_and_of_one_line_are_merged(repo, ctx):
    repo.commit(SHOP)
    repo.edit("shop.py", "price", "cost")
    repo.edit("shop.py", "tax", "duty")
    repo.git("add", ".")
    mended = SHOP["till.py"].replace("price", "cost").replace("tax", "duty")
    git_apply(repo, ctx("check", "--format", "patch").out)
    assert read(repo, "till.py") == mended
    repo.git("restore", ".")
    ctx("check", "--apply")
    assert read(repo, "till.py") == mended
