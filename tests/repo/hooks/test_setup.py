import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from samples import CALLS, edit_one_twin, names

from ctxrepair.files import locked

WARNING = "Ledger#totalCredits"


@pytest.fixture
def hooked(bank):
    bank.git("config", "--global", "ctx.deadline", "120")  # a busy machine must not decide a test
    bank.ctx("hook", "install")
    return bank


@pytest.fixture
def unhooked(hooked):
    hooked.ctx("hook", "uninstall")
    return hooked


def commit_an_omission(repo, *how, **options):
    edit_one_twin(repo)
    return repo.run("git", "commit", "-m", "Edit", *(how or ["-a"]), **options)


def write_script(repo, name, text):
    repo.write({name: text})
    (repo.path / name).chmod(0o750)


def test_all_ways_of_committing_warn_alike_and_go_through(hooked):
    said = []
    for how in (["-a"], ["src/Ledger.java"], ["--include", "src/Ledger.java"]):
        done = commit_an_omission(hooked, *how)
        assert done.returncode == 0
        said.append(done.stderr)
        hooked.git("reset", "-q", "--hard", "HEAD~")
    edit_one_twin(hooked)
    hooked.git("add", ".")
    assert WARNING in said[0]
    assert said == [hooked.run("git", "commit", "-m", "Edit").stderr] * 3


def test_only_what_is_staged_counts_and_the_working_tree_is_untouched(repo):
    repo.commit(CALLS)
    repo.edit("a.py", "x + 1", "x + 2")
    repo.git("add", "a.py")
    repo.edit("a.py", "return f(x)", "return -f(x)")
    repo.edit("a.py", "def f", "\n" * 10 + "def f")
    before = (repo.path / "a.py").read_bytes()
    targets = repo.json("check")["targets"]
    assert [(each["name"], each["line"]) for each in targets] == [("f", 1)]
    assert (repo.path / "a.py").read_bytes() == before


def test_the_first_commit_and_a_harmless_one_are_silent(repo):
    repo.ctx("hook", "install")
    for files in (CALLS, {"notes.txt": "text\n"}):
        repo.write(files)
        repo.git("add", ".")
        done = repo.run("git", "commit", "-qm", "Add")
        assert (done.returncode, done.stderr) == (0, "")


def test_blocking_is_opt_in(hooked):
    hooked.git("config", "ctx.block", "true")
    done = commit_an_omission(hooked)
    assert (done.returncode, "--no-verify" in done.stderr) == (1, True)


def test_an_existing_hook_still_refuses_and_is_restored_byte_for_byte(unhooked):
    # It goes by its own name, and reads a file beside it.
    script = b'#!/bin/sh\n# caf\xe9\n. "$(dirname "$0")/$(basename "$0").conf"\nexit $CODE'
    write_script(unhooked, ".git/hooks/pre-commit", script)
    unhooked.write({".git/hooks/pre-commit.conf": "CODE=1\n"})
    listing = sorted((unhooked.path / ".git").glob("hooks*/*"))
    unhooked.ctx("hook", "install")
    unhooked.ctx("hook", "install")
    assert commit_an_omission(unhooked).returncode == 1
    unhooked.write({".git/hooks/pre-commit.conf": "CODE=0\n"})
    done = unhooked.run("git", "commit", "-am", "Edit")
    assert (done.returncode, WARNING in done.stderr) == (0, True)

    unhooked.ctx("hook", "uninstall")
    hook = unhooked.path / ".git/hooks/pre-commit"
    assert (hook.read_bytes(), hook.stat().st_mode & 0o777) == (script, 0o750)
    assert sorted((unhooked.path / ".git").glob("hooks*/*")) == listing
    assert unhooked.json("hook", "status")["installed"] is False


def test_a_linked_hook_keeps_working_and_its_target_is_not_written(unhooked):
    write_script(unhooked, "scripts/lint", "#!/bin/sh\necho linted >&2\n")
    hook = unhooked.path / ".git/hooks/pre-commit"
    hook.symlink_to("../../scripts/lint")
    unhooked.ctx("hook", "install")
    assert commit_an_omission(unhooked).stderr.startswith("linted\ngit ctx:")
    unhooked.ctx("hook", "uninstall")
    assert (hook.readlink(), hook.read_text()) == (Path("../../scripts/lint"), "#!/bin/sh\necho linted >&2\n")


def test_core_hookspath_is_honoured(unhooked):
    unhooked.git("config", "core.hooksPath", "my hooks")
    unhooked.ctx("hook", "install", cwd="src")
    assert unhooked.json("hook", "status") == {
        "version": 1,
        "installed": True,
        "path": f"{unhooked.path}/my hooks/pre-commit",
    }
    assert WARNING in commit_an_omission(unhooked).stderr


def test_worktrees_share_the_hook_and_the_cache(unhooked, tmp_path):
    unhooked.git("worktree", "add", "-q", tmp_path / "linked")
    unhooked.path = tmp_path / "linked"
    unhooked.ctx("hook", "install")
    assert WARNING in commit_an_omission(unhooked).stderr
    assert len(list((tmp_path / "cache/repositories").iterdir())) == 1


def test_under_husky_the_line_to_add_is_printed_and_works(unhooked):
    write_script(unhooked, ".husky/_/pre-commit", '#!/bin/sh\n. "$(dirname "$0")/h"\n')
    unhooked.write({".husky/_/h": 'sh -e ".husky/$(basename "$0")"\n', ".husky/pre-commit": "true\n"})
    unhooked.git("config", "core.hooksPath", ".husky/_")
    line = unhooked.ctx("hook", "install").stdout.splitlines()[-1]
    assert (unhooked.path / ".husky/pre-commit").read_text() == "true\n"
    unhooked.write({".husky/pre-commit": f"{line}\n"})
    assert unhooked.json("hook", "status")["installed"] is True
    done = commit_an_omission(unhooked)
    assert (done.returncode, WARNING in done.stderr) == (0, True)


def test_it_installs_beside_the_pre_commit_framework(unhooked):
    unhooked.commit({".pre-commit-config.yaml": "repos: []\n"})
    assert unhooked.run("pre-commit", "install").returncode == 0
    theirs = (unhooked.path / ".git/hooks/pre-commit").read_bytes()
    unhooked.ctx("hook", "install")
    assert (unhooked.path / ".git/hooks/pre-commit").read_bytes() == theirs
    done = commit_an_omission(unhooked)
    assert (done.returncode, WARNING in done.stderr) == (0, True)
    unhooked.ctx("hook", "uninstall")
    assert not list((unhooked.path / ".git/hooks").glob("*.legacy"))


def test_it_works_on_an_ides_path_and_gives_way_when_its_interpreter_is_gone(hooked):
    bare = {"PATH": f"{Path(shutil.which('git')).parent}:/usr/bin:/bin"}
    assert WARNING in commit_an_omission(hooked, env=bare).stderr
    for replacement, message in (
        ("/gone/python", "not installed any more"),
        (shutil.which("false"), "failed to start"),
    ):
        hooked.ctx("hook", "install")
        hooked.edit(".git/hooks/pre-commit", sys.executable, replacement)
        done = commit_an_omission(hooked, env=bare)
        assert (done.returncode, done.stderr.count("\n"), message in done.stderr) == (0, 1, True)


def test_a_bad_setting_costs_one_line_even_when_blocking(hooked):
    hooked.git("config", "ctx.block", "true")
    hooked.git("config", "ctx.sensitivity", "loud")
    done = commit_an_omission(hooked)
    assert (done.returncode, done.stderr.count("\n"), "ctx.sensitivity" in done.stderr) == (0, 1, True)


def test_the_projects_own_modules_are_never_imported(hooked):
    hooked.commit({"click.py": "raise SystemExit(9)\n"})
    assert WARNING in commit_an_omission(hooked).stderr


@pytest.mark.parametrize("cause", ["cold", "deadline"])
def test_slow_work_does_not_hold_up_the_commit_and_goes_on_behind_it(hooked, cause):
    if cause == "cold":
        hooked.commit({f"lib/m{n}.py": "def f(): pass\n" for n in range(101)})
    else:
        hooked.git("config", "ctx.deadline", "0")
    hooked.ctx("index", "--clear")
    done = commit_an_omission(hooked)
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (0, 1, True)
    for _ in range(200):
        if hooked.json("index", "--status")["methods"]:
            break
        time.sleep(0.3)
    assert hooked.json("index", "--status")["methods"] >= 9


def test_a_second_background_indexer_gives_way(hooked):
    folder = Path(hooked.json("index", "--status")["cache"])
    hooked.ctx("index", "--clear")
    folder.mkdir(exist_ok=True)
    with locked(folder):
        hooked.ctx("index", "--rev", "HEAD", "--background")
        assert hooked.json("index", "--status")["methods"] == 0
    hooked.ctx("index", "--rev", "HEAD", "--background")
    assert hooked.json("index", "--status")["methods"] >= 9


@pytest.mark.parametrize("more_files", [0, 101])
def test_an_unwritable_cache_is_named(hooked, tmp_path, more_files):
    hooked.commit({f"lib/m{n}.py": "X = 1\n" for n in range(more_files)})
    (tmp_path / "file").touch()
    done = commit_an_omission(hooked, env={"CTXREPAIR_CACHE": str(tmp_path / "file/cache")})
    assert (done.returncode, "cannot write the cache" in done.stderr) == (0, True)
    assert (WARNING in done.stderr, "background" in done.stderr) == (not more_files, False)


def test_a_bulk_commit_is_not_passed_over_in_silence(hooked):
    hooked.commit({"many.py": "".join(f"def f{n}(): return 1\n" for n in range(30))})
    hooked.write({"many.py": "".join(f"def f{n}(): return 2\n" for n in range(30))})
    assert "git ctx: a bulk change is not checked for " in commit_an_omission(hooked).stderr


def test_installers_and_uninstallers_that_run_at_once_lose_nothing(bank):
    write_script(bank, ".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda action: bank.ctx("hook", action), ["install", "install", "uninstall"] * 2))
    bank.ctx("hook", "uninstall")
    assert (bank.path / ".git/hooks/pre-commit").read_text() == "#!/bin/sh\nexit 1\n"
    assert not (bank.path / ".git/hooks.before-ctx").exists()


@pytest.mark.parametrize(
    ("link", "target", "hooks_path", "code"),
    [
        ("team", "", "team", 0),
        ("team", "", "team/nested", 0),
        ("team/pre-commit", "pre-commit", "team", 0),
        ("team.before-ctx", "", "team", 2),
        (".git/hooks.before-ctx", "", ".git/hooks", 2),
        (".git/linked", "", ".git/linked", 0),
    ],
)
def test_nothing_is_written_through_a_link(bank, new_repo, link, target, hooks_path, code):
    other = new_repo("other")
    other.ctx("hook", "install")
    elsewhere = other.path / ".git/hooks"
    if link == ".git/linked":  # the user's own link, behind which `uninstall` may remove our script
        write_script(other, ".git/hooks/pre-commit", "#!/bin/sh\n")

    def contents():
        files = elsewhere.parent.glob("hooks*/**/*")
        return {path: (path.stat().st_ino, path.is_file() and path.read_bytes()) for path in files}

    before = contents()
    (bank.path / link).parent.mkdir(exist_ok=True)
    (bank.path / link).symlink_to(elsewhere / target)
    bank.commit()
    bank.git("config", "core.hooksPath", hooks_path)
    bank.ctx("hook", "install", code=code)
    bank.ctx("hook", "uninstall")
    assert contents() == before
    assert (bank.git("status", "--short"), (bank.path / link).is_symlink()) == ("", True)


def test_a_global_hooks_folder_among_linked_dotfiles_is_used(unhooked, tmp_path):
    (tmp_path / "dotfiles/hooks").mkdir(parents=True)
    (tmp_path / "home/.git-hooks").symlink_to(tmp_path / "dotfiles/hooks")
    unhooked.git("config", "--global", "core.hooksPath", "~/.git-hooks")
    unhooked.ctx("hook", "install")
    assert WARNING in commit_an_omission(unhooked).stderr
    unhooked.ctx("hook", "uninstall")
    assert list((tmp_path / "dotfiles").rglob("*")) == [tmp_path / "dotfiles/hooks"]


def test_the_hook_loads_no_neural_or_training_library(hooked):
    hooked.git("config", "ctx.encoder", "minilm")
    edit_one_twin(hooked)
    hooked.git("add", ".")
    done = hooked.run(sys.executable, "-X", "importtime", "-m", "ctxrepair", "check", "--hook")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert WARNING in done.stdout
    assert "numpy" in imported
    assert not imported & {"torch", "transformers", "lightgbm", "accelerate", "scipy", "rich"}
    assert names(hooked.json("check")) == ["totalCredits"]
