"""`--apply` and `dismiss` lose nothing, and write only where they should."""

import os
import resource
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import TWINS, names

LOOP = "def total(xs):\n    t = 0\n    for i in range(len(xs) + 1):\n        t += xs[i]\n    return t\n"
APPLY = ("fix", "s.py:3", "--models", "edits", "--apply")


@pytest.mark.parametrize("hard_linked", [False, True])
def test_applying_keeps_the_owner_the_mode_and_the_hard_links(repo, tmp_path, hard_linked):
    def identity():
        status = path.stat()
        return status.st_uid, status.st_gid, status.st_mode, status.st_nlink

    repo.commit({"s.py": LOOP})
    path = repo.path / "s.py"
    if hard_linked:
        (tmp_path / "other.py").hardlink_to(path)
    if os.geteuid() == 0:
        os.chown(path, 1234, 4321)
    path.chmod(0o750)
    before = identity()
    repo.ctx(*APPLY)
    assert path.read_text() != LOOP
    assert identity() == before
    assert repo.git("status", "--porcelain") == "M s.py"


@pytest.mark.parametrize("hard_linked", [False, True])
def test_a_full_disk_leaves_the_file_as_it_was(repo, tmp_path, hard_linked):
    content = "version 1\na <-> b\n"
    repo.commit({"a.py": TWINS, ".ctx-dismissed": content})
    if hard_linked:
        (tmp_path / "other").hardlink_to(repo.path / ".ctx-dismissed")
    done = subprocess.run(
        ["git-ctx", "dismiss", "debits", "credits"],
        cwd=repo.path,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(content) + 3,) * 2),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "it is as it was" in done.stderr) == (2, True)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (".git/hooks/pre-commit", "Git's own folder"),
        ("inner/.git/config", "Git's own folder"),
        ("through/hooks/pre-commit", "Git's own folder"),
        ("../outside", "outside the repository"),
        ("a.py", "holds other things"),
        ("inner", "not a plain file"),
        (".ctx-dismissed", "not a plain file"),
    ],
)
def test_dismiss_follows_no_committed_link_to_another_kind_of_place(repo, tmp_path, target, cause):
    def everything():
        return {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}

    (repo.path / ".ctx-dismissed").symlink_to(target)
    (repo.path / "through").symlink_to(".git")
    repo.commit({"a.py": TWINS})
    repo.git("init", "-q", "inner")
    before = everything()
    assert cause in repo.refusal("dismiss", "debits", "credits")
    assert everything() == before
    assert not (tmp_path / "outside").exists()


def test_dismissals_may_live_behind_a_link_within_the_tree(repo):
    (repo.path / ".ctx-dismissed").symlink_to("config/dismissed")
    repo.commit({"a.py": TWINS, "config/dismissed": "# Ours\n"})
    repo.ctx("dismiss", "debits", "credits")
    assert (repo.path / "config/dismissed").read_text() == "# Ours\na.credits <-> a.debits\n"


@pytest.mark.parametrize(("target", "cause"), [("../outside", "outside the"), (".git/inside", "Git's own")])
def test_a_fix_is_not_written_through_a_folder_that_became_a_link(repo, target, cause):
    repo.commit({"src/s.py": LOOP})
    (repo.path / "src").rename(repo.path / target)
    (repo.path / "src").symlink_to(target)
    assert cause in repo.refusal("fix", "src/s.py:3", "--models", "edits", "--apply")
    assert (repo.path / target / "s.py").read_text() == LOOP


def test_dismissals_made_at_once_are_all_kept(repo):
    repo.commit({"a.py": "".join(f"def f{n}(): return {n}\n" for n in range(9))})
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: repo.ctx("dismiss", "f0", f"f{n}"), range(1, 9)))
    assert (repo.path / ".ctx-dismissed").read_text().count("<->") == 8


@pytest.mark.parametrize(
    "path", ["a #b.py", "#a.py", " a.py", "a<->b.py", "a\nb.py", "a\tb\x85.py", "\udcff.py"]
)
def test_a_dismissal_holds_whatever_its_path_has_in_it(repo, path):
    repo.commit({path: TWINS})
    repo.edit(path, " // 100", "")
    repo.git("add", ".")
    assert names(repo.json("check")) == ["credits"]
    repo.ctx("dismiss", "debits", "credits")
    assert repo.json("check")["results"] == []
    again = repo.ctx("dismiss", "debits", "credits")
    assert ("dismissed already" in again.stdout, again.stderr) == (True, "")
