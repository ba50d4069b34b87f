"""Whatever the test command does, it does to a copy."""

import json
import os
import random
import shlex
import shutil
import sys
import tarfile

import pytest

from ctxrepair.api import Workspace, quiet
from ctxrepair.fix.testing import inventory, trials
from ctxrepair.fix.testing.janitor import remove


@pytest.fixture
def outside(tmp_path):
    """A folder of the user's beside the repository."""
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/notes").write_text("mine")
    return tmp_path / "outside"


@pytest.fixture
def tangle(sums, outside):
    """A working tree with many kinds of way back to the user's files."""
    root = sums.path
    sums.write({"build/deep/out": "1", "node_modules/.package-lock.json": "{}", "node_modules/a/i.js": "2"})
    sums.write({"conda/conda-meta/history": "3", "locked/file": "4", "cache.dat": "5"})
    (outside / "back").symlink_to(root / "build")
    links = {
        "absolute": root / "build",
        "relative": "build/deep",
        "round": "../repo/build",
        "return": outside / "back",
        "up": "..",
        "out": outside,
        "note": outside / "notes",
        "dangling": outside / "new",
        "git": ".git",
        "loop": "loop",
        "null": os.devnull,
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    (root / "hard").hardlink_to(outside / "notes")
    os.mkfifo(root / "pipe")
    (root / "locked").chmod(0o555)
    return sums


def random_damage(chance):
    """A shell command that deletes, writes and renames, also through links."""
    folders = [".", "build", "node_modules/a", "conda", "locked", ".git", "git", "absolute", "relative"]
    folders += ["round", "return", "up/repo", "up/outside", "out", "out/back"]
    names = ["out", "deep", "notes", "note", "hard", "dangling", "i.js", "file", "config", "objects", "build"]
    steps = []
    for _ in range(40):
        first, second = (f"{chance.choice(folders)}/{chance.choice(names)}" for _ in range(2))
        choices = [
            f"rm -rf {first}",
            f"rm -rf {first}/*",
            f"echo x > {first}",
            f"echo x >> {first}",
            f"mv {first} {second}",
            f"chmod 700 {first}",
            f"rm -rf {first}; ln -s $PWD/{second} {first}",
        ]
        steps.append(chance.choice(choices))
    return "; ".join(steps)


@pytest.mark.parametrize("seed", range(8))
def test_the_users_files_survive_random_commands(tangle, outside, fingerprint, seed):
    before = fingerprint(tangle.path, outside)
    command = f"python -S check.py; code=$?; ({random_damage(random.Random(seed))}) 2>/dev/null; exit $code"
    assert Workspace(tangle.path).fix("sums.py:3", top=1, test=command).results
    assert fingerprint(tangle.path, outside) == before


def test_every_link_works_in_the_copy_and_is_mended(tangle, outside, mend, fingerprint):
    before = fingerprint(tangle.path, outside)
    files = (
        "absolute/deep/out relative/out round/deep/out return/deep/out up/repo/cache.dat out/notes note hard"
    )
    mend(f"cat {files} git/HEAD && ! grep -q x {files} && echo x | tee {files} dangling git/config null")
    assert fingerprint(tangle.path, outside) == before


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_npm_ci_leaves_node_modules_alone(sums, mend, fingerprint):
    sums.write({"package/package.json": json.dumps({"name": "dep", "version": "1.0.0"})})
    with tarfile.open(sums.path / "dep.tgz", "w:gz") as archive:
        archive.add(sums.path / "package", "package")
    sums.write({"package.json": json.dumps({"dependencies": {"dep": "file:dep.tgz"}})})
    offline = "--offline --no-audit --no-fund --no-update-notifier"
    assert sums.run("npm", "install", *offline.split()).returncode == 0
    before = fingerprint(sums.path)
    mend(f"npm ci {offline}")
    assert fingerprint(sums.path) == before
    assert sums.path / "node_modules/dep/package.json" in before


@pytest.mark.parametrize("place", ["in the tree", "through a linked path", "linked from the tree"])
def test_a_virtual_environment_works_from_the_copy(sums, mend, fingerprint, outside, tmp_path, place):
    tree = sums.path
    if place == "through a linked path":
        tree = tmp_path / "alias"
        tree.symlink_to(sums.path)
    environment = outside / "env" if place == "linked from the tree" else tree / ".venv"
    assert sums.run(sys.executable, "-m", "venv", "--without-pip", environment).returncode == 0
    if place == "linked from the tree":
        (tree / ".venv").symlink_to(environment)
    (site,) = environment.glob("lib/*/site-packages")
    (site / "editable.pth").write_text(f"{tree}\n")
    # Like an installer, this writes to the environment that runs it.
    tool = f"#!{environment}/bin/python\nimport sys\nopen(sys.prefix + '/installed', 'w')\nimport check\n"
    (environment / "bin/tool").write_text(tool)
    (environment / "bin/tool").chmod(0o755)
    before = fingerprint(sums.path, outside)
    active = {"VIRTUAL_ENV": str(environment), "PATH": f"{environment}/bin:{os.environ['PATH']}"}
    mend('touch "$VIRTUAL_ENV/a" && . .venv/bin/activate && touch "$VIRTUAL_ENV/b"', then="tool", env=active)
    assert fingerprint(sums.path, outside) == before


def test_build_files_variables_and_the_command_name_the_copy(sums, mend, fingerprint, tmp_path):
    sums.write({"build/make.sh": f"touch {sums.path}/build/made\n"})
    before = fingerprint(sums.path)
    variables = {"OUT": f"{sums.path}/build", "HOME": str(tmp_path)}
    mend(f'sh build/make.sh && touch "$OUT/a" {sums.path}/b ~/repo/c "$HOME/repo/d"', env=variables)
    assert fingerprint(sums.path) == before


def test_a_tree_with_spaces_in_its_path(sums, mend, fingerprint):
    sums.path = sums.path.rename(sums.path.with_name("my répo"))
    before = fingerprint(sums.path)
    escaped = str(sums.path).replace(" ", "\\ ")
    mend(f"touch {shlex.quote(f'{sums.path}/a')} {escaped}/b && test -f a && test -f b")
    assert fingerprint(sums.path) == before


def test_git_changes_no_repository_of_the_users(sums, new_repo, mend, fingerprint, tmp_path):
    library = new_repo("library")
    library.commit({"a": "1"})
    sums.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.path, "module")
    sums.git("clone", "-q", "--shared", library.path, "nested")
    sums.commit()
    sums.git("worktree", "add", "-q", "inner")
    before = fingerprint(sums.path, library.path)
    damage = (
        "git log -1 && git commit -q --allow-empty -m x && git tag x && git gc -q --prune=now && git prune"
    )
    mend(f"for each in . module nested inner; do (cd $each && {damage}) || exit 9; done")
    assert fingerprint(sums.path, library.path) == before


def test_a_linked_worktree_keeps_its_repository(sums, mend, fingerprint, tmp_path):
    main, linked = sums.path, tmp_path / "linked"
    sums.git("worktree", "add", "-q", linked)
    before = fingerprint(main, linked)
    mend("git tag x && git commit -q --allow-empty -m x && git gc -q --prune=now", cwd=linked)
    assert fingerprint(main, linked) == before


@pytest.mark.parametrize("replaced", ["$PWD/build", "$PWD/.git", "$PWD", "${PWD%/*}", "$TMPDIR"])
def test_a_folder_replaced_by_a_link_is_not_followed(sums, mend, outside, fingerprint, replaced):
    sums.write({"build/out": "1"})
    before = fingerprint(sums.path, outside)
    swap = f'old={replaced}; cd /; rm -rf "$old"; ln -s {outside} "$old"'
    mend("test -f build/out", then=f"python -S check.py; code=$?; {swap}; exit $code")
    assert fingerprint(sums.path, outside) == before


def test_a_rewrite_that_keeps_size_and_time_is_undone(sums, mend):
    sums.write({"state.dat": "good"})
    spoil = 'cp -p state.dat "$TMPDIR/was" && printf evil > state.dat && touch -r "$TMPDIR/was" state.dat'
    mend(f"grep -q good state.dat && {spoil}", "-j1")


def test_deep_and_locked_folders_are_copied_and_cleared_away(sums, mend, tmp_path):
    dig = """
        import os, sys
        for name in ["d"] * int(sys.argv[1]) + ["d" * 200] * 30:
            os.mkdir(name)
            os.chdir(name)
        os.chmod(".", 0)
    """
    sums.write({"dig.py": dig, "new/.keep": ""})
    (tmp_path / "scratch").mkdir()
    try:
        assert sums.run("python", "dig.py", 1100).returncode == 0
        done = mend(
            "test -d d/d/d && (cd new && python -S ../dig.py 1)", env={"TMPDIR": str(tmp_path / "scratch")}
        )
    finally:
        remove(sums.path / "d")  # too deep for pytest's own clean-up
    assert "leaves out 1 path" in done.stderr
    assert list((tmp_path / "scratch").iterdir()) == []


def test_a_temporary_folder_inside_the_tree_is_not_used(sums, mend, fingerprint):
    sums.write({"build/tmp/file": ""})
    before = fingerprint(sums.path)
    mend("touch $TMPDIR/a", env={"TMPDIR": str(sums.path / "build/tmp")})
    assert fingerprint(sums.path) == before


def test_shared_folders_are_linked_on_purpose(sums, mend, outside):
    sums.write({"build/a": "", "node_modules/a": "", "other/a": ""})
    (sums.path / "data").symlink_to(outside)
    sums.git("config", "--add", "ctx.share", "node_modules")
    sums.git("config", "--add", "ctx.share", "only-in-other-projects")
    mend("touch build/b node_modules/b data/b other/b", "--share", "build/", "--share", "data")
    written = [
        name for name in ("build", "node_modules", "data", "other") if (sums.path / name / "b").exists()
    ]
    assert written == ["build", "node_modules", "data"]


@pytest.mark.parametrize(
    ("path", "complaint"),
    [
        (".", "cannot be"),
        ("..", "cannot be"),
        (".git", "cannot be"),
        ("nope", "no nope"),
        ("sums.py", "shared"),
    ],
)
def test_what_cannot_be_shared(sums, fingerprint, path, complaint):
    before = fingerprint(sums.path)
    assert complaint in sums.refusal("fix", "sums.py:3", "--test", "python -S check.py", "--share", path)
    assert fingerprint(sums.path) == before


def test_a_large_copy_is_announced(sums, monkeypatch):
    monkeypatch.setattr(inventory, "LARGE_BYTES", 10**6)
    sums.write({"build/large": bytes(2 * 10**6)})
    for share, announced in (([], True), (["build"], False)):
        with quiet() as notices:
            Workspace(sums.path).fix("sums.py:3", top=1, test="python -S check.py", share=share)
        assert any("most of it in build; --share" in each for each in notices) == announced


def test_one_copy_serves_every_run_when_another_would_not_pay(sums, tmp_path):
    limits, log = trials.Limits(jobs=4), tmp_path / "log"
    with trials.open_trials(Workspace(sums.path).project.repo, f"pwd >> {log}; false", limits) as session:
        session._seconds_to_copy = 100
        assert session.search([("sums.py", b"")] * 6, wanted=0).tried == 6
    assert len(set(log.read_text().splitlines())) == 1
