"""The index of whole words, and the history of every file."""

import pytest

from ctxrepair.index.companions import companions_of
from ctxrepair.index.history import read_history
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.project import open_project
from ctxrepair.repo.snapshot import Snapshot

PROSE = "# Use “max_size”—or café, with --dry-run at 42\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_whole_words_are_found_however_a_file_was_saved(repo, encoding):
    repo.commit({"a.py": PROSE.encode(encoding), "b.py": "max_size_2 = dry = 420", "c.py": b"\0\1\2 dry\0"})
    project = open_project(repo.path)
    mentions = read_mentions(project, project.snapshot("HEAD"))

    for text in ("max_size", "café", "--dry-run", "42"):
        assert mentions.files_with(text) == ["a.py"]
    assert mentions.files_with("Max_size") == mentions.files_with("--") == []
    assert mentions.files_with_all(["dry", "420"]) == ["b.py"]
    assert mentions.file_counts(["dry", "run", "wet"]) == {"dry": 2, "run": 1, "wet": 0}
    assert not mentions.has_words("c.py")


def test_only_an_edited_file_is_read_again(repo, monkeypatch):
    repo.commit({"a.py": "old = kept", "b.py": "other = kept", "c.py": "gone = kept"})
    project = open_project(repo.path)
    read_mentions(project, project.snapshot())
    repo.write({"a.py": "new = kept"})
    (repo.path / "c.py").unlink()
    read, read_many = [], Snapshot.read_many
    monkeypatch.setattr(
        Snapshot, "read_many", lambda self, paths: read.extend(paths) or read_many(self, paths)
    )

    mentions = read_mentions(project, project.snapshot())

    assert read == ["a.py"]
    assert mentions.file_counts(["old", "new", "kept", "gone"]) == {"old": 0, "new": 1, "kept": 2, "gone": 0}


def test_the_history_of_every_file_leaves_that_of_the_source_alone(repo):
    repo.commit({"a.py": "a = 0", "NEWS": "0", "notes.txt": "0"})
    repo.commit({"a.py": "a = 1", "NEWS": "1"})
    repo.commit({"a.py": "a = 2", "NEWS": "2"})
    repo.commit({"a.py": "a = 3"})
    tip = repo.commit({"NEWS": "3", "notes.txt": "1"})
    project = open_project(repo.path)

    assert len(read_history(project, tip)) == 3
    companions = companions_of(read_history(project, tip, every_file=True), ["a.py"])
    assert list(companions) == ["NEWS"]
    news = companions["NEWS"]
    assert (news.together, news.total, news.own_total, news.newest) == (2, 3, 3, 2)
