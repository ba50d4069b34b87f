"""Files that Git stores in another form than they have on disk, and grafted histories."""

import pytest
from samples import TWINS, names

JAPANESE = (
    "def 合計(xs):\n    t = 0\n    for i in range(len(xs) + 1):\n        t += xs[i]  # 表\n    return t\n"
)


@pytest.fixture
def filtered(repo):
    repo.git("config", "filter.cipher.clean", "base64")
    repo.git("config", "filter.cipher.smudge", "base64 -d")
    repo.commit({".gitattributes": "*.py filter=cipher\n", "a.py": TWINS})
    return repo


def test_a_filtered_file_is_read_from_disk(filtered):
    assert names(filtered.json("impact", "a.py:3")) == ["credits"]
    unchanged = filtered.ctx("impact")
    assert ("no method was edited" in unchanged.stderr, "skipped" in unchanged.stderr) == (True, False)


def test_where_only_its_stored_form_is_at_hand_it_is_skipped_by_name(filtered):
    assert (
        "a.py, which shows no code as the Git filter 'cipher'" in filtered.ctx("index", "--rev", "@").stderr
    )
    filtered.git("clone", "-q", ".", "../without-the-filter")
    assert "skipped a.py" in filtered.ctx("index", cwd="../without-the-filter").stderr
    filtered.edit("a.py", " // 100", "")
    filtered.git("add", ".")
    assert "skipped a.py" in filtered.ctx("check").stderr
    assert "skipped a.py" in filtered.ctx("impact").stderr


def test_a_filter_that_stores_code_changes_nothing(repo):
    repo.git("config", "filter.tidy.clean", "sed 's/ *$//'")
    repo.commit({".gitattributes": "*.py filter=tidy\n", "a.py": TWINS})
    repo.edit("a.py", " // 100", "")
    repo.git("add", ".")
    assert names(repo.json("check")) == ["credits"]


def test_an_lfs_pointer_is_named(repo):
    repo.commit({"a.py": f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"})
    assert "a.py, which is only a pointer" in repo.ctx("index").stderr


@pytest.mark.parametrize("encoding", ["SHIFT_JIS", "UTF-16LE", "UTF-16"])
def test_a_working_tree_encoding_holds_whether_the_file_is_edited_or_not(repo, encoding):
    text = f"{JAPANESE}def 次(): return 1\n"
    repo.commit({".gitattributes": f"*.py working-tree-encoding={encoding}\n", "a.py": text.encode(encoding)})
    assert names(repo.json("impact", "合計")) == ["次"]
    text = text.replace("return 1", "return 2")
    repo.write({"a.py": text.encode(encoding)})
    assert names(repo.json("impact"), "targets") == ["次"]

    first = repo.json("fix", "a.py:3", "--models", "edits", "--apply")["results"][0]
    fixed = text.replace("    for i in range(len(xs) + 1):\n", first["replacement"])
    assert (repo.path / "a.py").read_bytes() == fixed.encode(encoding)
    repo.git("apply", "--reverse", stdin=first["patch"])
    assert (repo.path / "a.py").read_bytes().decode(encoding) == text


def test_a_file_that_breaks_its_working_tree_encoding_is_named_and_not_taken_as_deleted(repo):
    repo.commit({".gitattributes": "a.py working-tree-encoding=SHIFT_JIS\n", "a.py": TWINS})
    repo.write({"a.py": b"def debits(): return '\xff\xff'\n"})
    said = repo.ctx("impact").stderr
    assert ("skipped a.py, which cannot be read as shift_jis" in said, "removed" in said) == (True, False)


@pytest.mark.parametrize(
    "bend",
    [
        "git replace --graft HEAD~1",
        "git rev-parse HEAD~1 > .git/info/grafts",
        "git replace --graft HEAD~1 HEAD~4",
        "git replace HEAD~1 HEAD~3",
    ],
)
def test_a_warm_cache_follows_grafts_and_replacements(repo, tmp_path, bend):
    for number in range(5):
        repo.commit({"a.py": TWINS.replace("100", str(number))})
    before = repo.json("impact", "debits")
    assert repo.run("sh", "-c", bend).returncode == 0
    cold = repo.json("impact", "debits", env={"CTXREPAIR_CACHE": str(tmp_path / "empty")})
    assert repo.json("impact", "debits") == cold != before
