"""Whatever state Git is in, the answers are the same."""

import pytest
from samples import BANK, edit_one_twin, names


def build_history(repo):
    repo.commit(BANK)
    for number in range(2):
        repo.edit("src/Ledger.java", '"Ledger of ', f'"Ledger of {number}')
        repo.edit("src/Entry.java", "return amount", f"return amount + {number}")
        repo.commit(message="Odd \x1b[31m\x01\x1e\x1f\r\n\n:100644 bytes")
    return repo


def answers(repo, *options, **where):
    results = repo.json("impact", "Ledger#title", "--top", "0", *options, **where)["results"]
    return [(each["symbol"], each["line"], each["score"]) for each in results]


@pytest.fixture
def plain(new_repo):
    return build_history(new_repo("plain"))


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_other_repository_formats(plain, new_repo, option):
    if plain.run("git", "init", "-q", option, "../probe").returncode:
        pytest.skip(f"this Git lacks {option}")
    other = build_history(new_repo("other", option))
    assert answers(other) == answers(plain)
    edit_one_twin(other)
    other.git("add", ".")
    assert names(other.json("check")) == ["totalCredits"]


def test_index_formats_worktrees_and_submodules(plain, new_repo, tmp_path):
    expected = answers(plain)
    plain.git("update-index", "--split-index", "--index-version", "4")
    plain.git("worktree", "add", "-q", "--detach", "../line\nbreak")
    plain.git("clone", "-q", "--bare", ".", "../bare")
    outer = new_repo("outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", plain.path, "inner.py")
    outer.commit({"own.py": "def one(): pass\ndef two(): pass\n"})

    assert (
        answers(plain) == answers(plain, cwd="../line\nbreak") == answers(outer, cwd="inner.py") == expected
    )
    assert answers(plain, "--rev", "HEAD", cwd="../bare") == expected
    assert "--rev" in plain.refusal("impact", "title", cwd="../bare")
    assert names(outer.json("impact", "one", "--top", "0")) == ["two"]


def test_files_outside_a_sparse_checkout_are_not_taken_as_deleted(plain):
    plain.commit({"in/a.py": "def inside(): pass\n"})
    expected = answers(plain)
    plain.git("sparse-checkout", "set", "--sparse-index", "in")
    assert not (plain.path / "src").exists()
    assert answers(plain) == expected
    assert plain.json("impact")["targets"] == plain.json("check")["targets"] == []


def test_a_shallow_clone_ranks_on_code_alone_and_says_so_once(plain):
    plain.git("clone", "-q", "--depth", "1", f"file://{plain.path}", "../shallow")
    assert plain.ctx("impact", "src/Ledger.java", cwd="../shallow").stderr.count("shallow clone") == 1
    assert answers(plain, cwd="../shallow") == answers(plain, "--no-history")
    plain.git("fetch", "-q", "--unshallow", cwd="../shallow")
    assert answers(plain, cwd="../shallow") == answers(plain)


@pytest.mark.parametrize("omitted", ["blob:none", "tree:0"])
def test_a_partial_clone_never_fetches(plain, tmp_path, omitted):
    plain.git("config", "uploadpack.allowFilter", "true")
    lazily = {"GIT_NO_LAZY_FETCH": "0"}
    plain.git("clone", "-q", f"--filter={omitted}", f"file://{plain.path}", "../partial", env=lazily)
    objects = sorted((tmp_path / "partial/.git/objects").rglob("*"))
    assert {each[0] for each in answers(plain, cwd="../partial")} == {each[0] for each in answers(plain)}
    for command in (("impact", "title", "--rev", "HEAD~2"), ("check", "--commit", "HEAD")):
        assert plain.run("git", "ctx", *command, cwd="../partial").returncode in (0, 2)
    assert sorted((tmp_path / "partial/.git/objects").rglob("*")) == objects

    plain.git("log", "-p", cwd="../partial", env=lazily)  # the user's own fetch
    assert answers(plain, cwd="../partial") == answers(plain)


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_a_conflict_under_way(plain, operation):
    plain.git("switch", "-qc", "topic")
    plain.edit("src/Statement.java", "guest", "theirs")
    plain.commit()
    plain.git("switch", "-q", "main")
    plain.edit("src/Statement.java", "guest", "ours")
    plain.commit()
    expected = {each[0] for each in answers(plain)}
    assert plain.run("git", operation, "topic").returncode == 1
    assert {each[0] for each in answers(plain)} == expected
    assert plain.json("impact", "--staged")["targets"] == []


def test_personal_configuration_changes_nothing(plain, tmp_path):
    expected = answers(plain)
    settings = {
        "color.ui": "always",
        "core.abbrev": "4",
        "core.autocrlf": "true",
        "core.pager": "false",
        "diff.external": "false",
        "diff.noprefix": "true",
        "diff.relative": "true",
        "diff.renames": "copies",
        "format.pretty": "oneline",
        "i18n.logOutputEncoding": "UTF-16",
        "log.showSignature": "true",
        "status.showUntrackedFiles": "no",
    }
    for key, value in settings.items():
        plain.git("config", "--global", key, value)
    (plain.path / "src/Ledger.java").unlink()
    plain.git("checkout", ".")
    assert b"\r\n" in (plain.path / "src/Ledger.java").read_bytes()
    assert answers(plain, cwd="src", env={"CTXREPAIR_CACHE": str(tmp_path / "fresh")}) == expected
    edit_one_twin(plain)
    assert names(plain.json("impact"), "targets") == ["totalDebits"]


def test_files_that_git_was_told_not_to_look_at_are_still_read(plain):
    plain.git("update-index", "--assume-unchanged", "src/Ledger.java")
    edit_one_twin(plain)
    plain.write({"new.py": "def later(): pass\n"})
    plain.git("add", "-N", "new.py")
    assert names(plain.json("impact"), "targets") == ["later", "totalDebits"]
    assert plain.json("impact", "--staged")["targets"] == []
