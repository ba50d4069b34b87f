"""Amends, and operations that are under way or were abandoned."""

import pytest
from samples import edit_one_twin

WARNING = "Ledger#totalCredits"
LEDGER = "src/Ledger.java"


@pytest.fixture
def hooked(bank):
    bank.git("config", "ctx.deadline", "120")
    bank.ctx("hook", "install")
    return bank


def said(repo, *command, **options):
    done = repo.run("git", *command, **options)
    assert done.returncode == 0, done.stderr
    return done.stderr


def commit_on_a_topic(repo, old, new):
    repo.git("switch", "-qc", "topic")
    repo.edit(LEDGER, old, new)
    repo.commit()
    repo.git("switch", "-q", "main")


@pytest.mark.parametrize(
    "operation",
    [("merge", "--squash", "topic"), ("merge", "--no-ff", "--no-commit", "topic"), ("revert", "-n", "HEAD")],
)
def test_an_operation_is_quiet_until_it_is_abandoned(hooked, operation):
    commit_on_a_topic(hooked, "/ 100", "/ 10")
    if operation[0] == "revert":
        hooked.edit(LEDGER, "name.trim()", "name")
        hooked.commit()
    hooked.git(*operation)
    assert hooked.ctx("check", "--hook", "--strict").stderr == ""
    hooked.git("restore", "--staged", "--worktree", ".")
    edit_one_twin(hooked)
    assert WARNING in said(hooked, "commit", "-qam", "Mine")


@pytest.mark.parametrize("operation", ["cherry-pick", "rebase"])
def test_a_conflict_that_was_walked_away_from_silences_nothing(hooked, operation):
    commit_on_a_topic(hooked, "name.trim()", "name.strip()")
    hooked.edit(LEDGER, "name.trim()", "name")
    hooked.commit()
    assert hooked.run("git", operation, "topic").returncode == 1
    hooked.git("checkout", "HEAD", "--", ".")
    edit_one_twin(hooked)
    assert WARNING in said(hooked, "commit", "-qam", "Mine")


def test_a_squash_whose_conflict_was_resolved_by_hand_is_quiet(hooked):
    hooked.write({"notes.txt": "theirs\nand more\n"})
    commit_on_a_topic(hooked, "/ 100", "/ 10")
    hooked.commit({"notes.txt": "ours\n"})
    assert hooked.run("git", "merge", "--squash", "topic").returncode == 1
    hooked.write({"notes.txt": "neither\nof them\n"})
    assert said(hooked, "commit", "-qam", "Squash") == ""


def test_edits_made_along_with_a_squash_are_said_to_go_unchecked(hooked):
    commit_on_a_topic(hooked, "name.trim()", "name.strip()")
    hooked.git("merge", "--squash", "topic")
    edit_one_twin(hooked)
    assert "merge is not checked" in said(hooked, "commit", "-qam", "Squash")


def test_rewording_in_a_rebase_is_not_blocked(hooked):
    hooked.git("config", "ctx.block", "true")
    edit_one_twin(hooked)
    hooked.edit(LEDGER, "void rename(", "void setOwner(")
    hooked.commit()
    editors = {"GIT_SEQUENCE_EDITOR": "sed -i.bak s/^pick/reword/", "GIT_EDITOR": "true"}
    assert "git ctx" not in said(hooked, "rebase", "-i", "HEAD~", env=editors)


@pytest.mark.parametrize(
    ("command", "amends"),
    [
        (["commit", "--amend", "-m", "Undo"], True),
        (["-C", "src", "-c", "a.b=commit", "commit", "-qmUndo", "--am"], True),
        (["-c", "alias.oops=commit --amend", "oops", "--no-edit"], True),
        (["-c", "alias.oops=!git commit --amend", "oops", "--no-edit"], True),
        (["commit", "-qm", "--amend"], False),
        (["commit", "--mess", "--amend"], False),
        (["commit", "-m", "Use --amend here"], False),
        (["commit", "--amend", "--no-amend", "-m", "Undo"], False),
    ],
)
def test_an_amend_that_takes_a_half_edit_back_is_not_blocked(hooked, command, amends):
    hooked.git("config", "ctx.block", "true")
    hooked.edit(LEDGER, "rename(String name)", "rename(String name, int why)")
    hooked.commit({"src/Extra.java": "package bank;\nclass Extra { void f(Ledger l) { l.rename(a, 1); } }"})
    hooked.git("checkout", "HEAD~", "--", LEDGER)  # against HEAD, this breaks the call in Extra
    done = hooked.run("git", *command)
    assert (done.returncode == 0, "Extra#f" not in done.stderr) == (amends, amends), done.stderr


def test_an_amend_that_leaves_half_an_edit_warns_though_the_old_commit_had_both(hooked):
    hooked.git("switch", "-qc", "topic")
    hooked.edit(LEDGER, "/ 100;", "/ 1000;")
    hooked.edit(LEDGER, "/ 100;", "/ 1000;")
    hooked.commit()
    hooked.git("checkout", "HEAD~", "--", LEDGER)
    edit_one_twin(hooked)
    assert f":18  {WARNING}" in said(hooked, "commit", "-qa", "--amend", "--no-edit")


def test_amending_the_first_commit_leaves_nothing_behind(hooked):
    edit_one_twin(hooked)
    assert said(hooked, "commit", "-qa", "--amend", "--no-edit") == ""


def test_amending_a_merge_judges_the_amend_but_not_what_was_merged(hooked):
    commit_on_a_topic(hooked, "rename(String name)", "rename(String name, int why)")
    hooked.git("merge", "--no-ff", "--no-edit", "topic")
    assert said(hooked, "commit", "-q", "--amend", "-m", "Merge") == ""
    edit_one_twin(hooked)
    warnings = said(hooked, "commit", "-qa", "--amend", "--no-edit")
    assert (WARNING in warnings, "Statement#print" in warnings) == (True, False)
